import { h } from "../lib/dom.js";
import { asker } from "../lib/tray.js";
import { photoUrl } from "../stage/roll.js";
import { openDialog } from "../ui/dialog.js";

const readSpots = asker();

/** Old photos are dropped to make room. The roll is shown without. */
const hideIfGone = ({ target }) => target.closest(".snapshot, .photo")?.setAttribute("hidden", "");

export function photoImage(photo, props) {
  return h("img", { src: photoUrl(photo), alt: "The throw, as the camera saw it", onerror: hideIfGone, ...props });
}

export function snapshot(photo) {
  const enlarge = () => openDialog("As the camera saw it", () => h(".photo", photoImage(photo)), { wide: true });
  return photo && h("button.snapshot", { key: photo, onclick: enlarge }, photoImage(photo));
}

/** The photo with a ring round each thing that the tray doubts. */
export function ringedPhoto(photo) {
  const spots = readSpots(`${photoUrl(photo)}/dice`, photo);
  const size = spots?.dice[0]?.size ?? 40;
  const ring = ({ x, y }) => h("circle", { cx: x, cy: y, r: size * 1.1 });
  return h(
    ".photo",
    { key: photo },
    photoImage(photo),
    spots && h("svg", { viewBox: `0 0 ${spots.width} ${spots.height}`, "aria-hidden": true }, spots.doubts.map(ring)),
  );
}
