// Does one thing on a video's screen for four seconds, and returns the milliseconds between the page's frames.
async (activity) => {
  const [video, list] = ["video", ".textlist"].map((selector) => document.querySelector(selector));
  const enter = (selector, value) => Object.assign(document.querySelector(selector), { value }).dispatchEvent(new Event("input"));
  const act = {
    playing: (frame) => frame || video.play(),
    seeking: (frame) => frame % 15 || enter(".slider", ((frame * 0.0412) % 1) * video.duration),
    scrolling: () => (list.scrollTop += 500),
    filtering: (frame) => enter("input[type=search]", "speed limit".slice(0, frame % 12)),
  }[activity];
  const [gaps, end] = [[], performance.now() + 4000];
  for (let last = await new Promise(requestAnimationFrame); last < end; ) {
    act(gaps.length);
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  video.pause();
  return gaps;
}
