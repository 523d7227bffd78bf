import { h } from "../lib/dom.js";
import { asker, refresh, tray } from "../lib/tray.js";
import { counted, sentence } from "../lib/words.js";
import { pickOne } from "../ui/controls.js";
import { dieFace, hex } from "../ui/dice.js";
import { icon } from "../ui/icons.js";

const FAIRNESS = { fair: ["good", "check"], suspect: ["bad", "warning"], too_few: ["soft", "clock"] };
const SPANS = [
  { value: "campaign", label: "Whole campaign" },
  { value: "evening", label: "This evening" },
];

const shown = { span: "campaign" };
const read = asker();

export function statisticsPage() {
  const colours = read(
    shown.span === "evening" ? `/api/statistics?evening=${tray.state.evening.id}` : "/api/statistics",
  )?.colours;
  return h(
    ".page",
    { key: "statistics" },
    h(
      ".page-head",
      h(
        "div",
        h("h1", "Are the dice fair?"),
        h("p.soft", "Only dice that the camera saw count. The dashed line is an even share."),
      ),
      pickOne("Count", shown, "span", SPANS, { then: refresh }),
    ),
    colours?.length === 0 &&
      h("p.panel.soft", "The camera hasn't seen any dice yet. Each colour gets its own chart here."),
    h(".charts", colours?.map(chart)),
  );
}

function chart({ colour, rgb, dice, faces, mean, fairness, words }) {
  const most = Math.max(...faces);
  const [look, mark] = FAIRNESS[fairness];
  const bar = (count, index) =>
    h(
      "li",
      { "aria-label": `Face ${index + 1}: ${counted(count, "time")}` },
      h(".column", h("b", count), h("i", { "--share": count / most })),
      dieFace({ face: index + 1, rgb: hex(rgb) }),
    );
  return h(
    "section.panel.stack",
    h(
      ".heading",
      h("h2", sentence(colour)),
      h("span.soft", `${counted(dice, "die", "dice")}, average ${mean.toFixed(2)}`),
    ),
    h("ol.histogram", { "--even": dice / 6 / most }, faces.map(bar)),
    h("p.fairness", { class: look }, icon(mark), words),
  );
}
