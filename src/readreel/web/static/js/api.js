// Calls to the server. A failure is an Error with the server's one-line message and its `status`.

const UNREACHABLE = "the server cannot be reached: check that it is still running";

export function address(path, query = {}) {
  const parameters = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value != null)));
  return `api${path}${parameters && "?"}${parameters}`;
}

export const frameAddress = (id, time, size, crop) => address(`/videos/${id}/frame`, { time: time.toFixed(3), size, crop });

const failed = ({ status, detail }) => Object.assign(new Error(detail ?? `the server answered ${status}`), { status });

/** What the network throws says nothing of use to a person. */
const reworded = (error) => Promise.reject(error instanceof TypeError ? new Error(UNREACHABLE) : error);

async function send(path, { query, body, method = body ? "POST" : "GET", headers = {}, signal } = {}) {
  if (body) headers["Content-Type"] = "application/json";
  const response = await fetch(address(path, query), { method, headers, signal, body: JSON.stringify(body) }).catch(reworded);
  if (response.ok) return response;
  throw failed({ status: response.status, ...(await response.json().catch(() => ({}))) });
}

export async function call(path, options) {
  const response = await send(path, options);
  return response.status === 204 ? null : response.json();
}

/** For long work. Aborting the signal cancels it on the server too. */
export async function follow(path, options, onprogress) {
  const response = await send(path, { ...options, headers: { Accept: "application/x-ndjson" } });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value, done } = await reader.read().catch(reworded);
    if (done) throw new Error(UNREACHABLE);
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const { progress, error, result } of lines.map((line) => JSON.parse(line))) {
      if (error) throw failed(error);
      if (result) return result;
      onprogress(progress);
    }
  }
}

/** Only XMLHttpRequest reports an upload's progress. */
export function upload(file, signal, onprogress) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", address("/videos", { name: file.name }));
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onprogress(loaded / total);
    request.onload = () =>
      request.status === 201 ? resolve(request.response) : reject(failed({ status: request.status, ...request.response }));
    request.onerror = () => reject(new Error(`${file.name} could not be sent: check that it is a file, and the server is running`));
    request.onabort = () => reject(signal.reason);
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}

export function pause(milliseconds, signal) {
  return new Promise((resolve, reject) => setTimeout(() => (signal.aborted ? reject(signal.reason) : resolve()), milliseconds));
}
