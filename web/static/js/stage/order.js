let shown = null;

/** When the turn passes, scroll a long order to whoever has it. Call it after drawing. */
export function followTheTurn() {
  const current = document.querySelector(".current");
  const list = current?.closest(".cast, .side");
  if (list && current !== shown) {
    list.scrollBy(
      0,
      current.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 3,
    );
  }
  shown = current;
}
