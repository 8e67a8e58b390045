// A number that changes, such as a speed or a score, followed through the video.

import { address } from "./api.js";
import { button, clock, empty, h, warnings } from "./dom.js";
import { latestIn } from "./latest.js";
import { exportMenu } from "./menu.js";
import { amend, current } from "./navigation.js";
import { plot } from "./plot.js";
import { regionField, regionIn } from "./region.js";
import { textList } from "./textlist.js";

export function valuesView({ player, show, signal, memory }) {
  const path = `/videos/${player.video.id}`;
  const { query } = current();
  const [offers, place] = [h("div"), h(".stack")];
  const run = latestIn(place, signal);
  const what = h("input.grow", { value: query.get("what"), maxlength: 200, placeholder: "Its name, such as speed", "aria-label": "Name of the value" });
  const [region, controls] = regionField(player, query.get("region"), () => follow());
  what.oninput = () => (region.value = ""); // a region would outweigh the new name

  function follow() {
    const asked = { what: what.value.trim(), region: regionIn(region) };
    const file = (format) => address(`${path}/series`, { ...asked, format });
    amend(asked);
    run(`${path}/series`, asked, ({ name, values, warnings: notes }) => {
      const readings = values.map((each) => ({ ...each, time: (each.start + each.end) / 2, shown: each.start, text: [each.text, each.unit].filter(Boolean).join(" ") }));
      return [
        warnings(notes),
        readings.length
          ? [h(".row", h("h3.grow", name), exportMenu("Export", { "Spreadsheet (CSV)": file("csv"), JSON: file("json") })),
            plot(player, name, readings, show), figures(readings, show), textList(readings, show, "readings", {})]
          : empty("Nothing was read", "Try a region that holds just the number."),
      ];
    });
  }

  const offer = (field) =>
    button([field.label && h("bdi", field.label), h("bdi.muted", field.text)], () => (([what.value, region.value] = [field.label, field.region ?? ""]), follow()), "chip");
  latestIn(offers, signal)(`${path}/fields`, {}, ({ fields }) =>
    fields.length ? h(".row.wrap", { role: "group", "aria-label": "Numbers in this video" }, fields.map(offer)) : h("p.muted", "The scan found no numbers. If there is one, give its region."));
  if (what.value || region.value) follow();
  return h("section.card.stack", h("h2", "A value over time"), offers,
    h("form.row.wrap.follow", { onsubmit: (event) => (event.preventDefault(), follow()), autocomplete: "off" }, what, controls, h("button.primary", "Follow")), place);
}

function figures(readings, show) {
  const byValue = readings.filter(({ value }) => value !== null).sort((one, other) => one.value - other.value);
  const comparable = new Set(byValue.map(({ unit }) => unit)).size === 1;
  const extremes = comparable && { Lowest: byValue[0], Highest: byValue.find(({ value }) => value === byValue.at(-1).value) };
  return h(".extremes", Object.entries({ First: readings[0], ...extremes, Last: readings.at(-1) }).map(([label, reading]) =>
    button([h("span.muted", label), h("strong", reading.text), h("span.muted", clock(reading.start))], () => show(reading))));
}
