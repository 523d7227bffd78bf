import { wait } from "../lib/http.js";

/**
 * A camera's view, polled one JPEG at a time: a stream would hold one of the tray's few threads.
 * It runs while the <img> with this id is on the page, and rests for restMs(response) between pictures.
 */
export function polledPicture(id, url, restMs) {
  let running = false;

  async function run() {
    running = true;
    await wait(0); // the view that asked is still being drawn
    for (let image; (image = document.getElementById(id));) {
      const response = document.hidden ? null : await show(image).catch(() => null);
      await wait(response ? restMs(response) : 1000);
    }
    running = false;
  }

  async function show(image) {
    const response = await fetch(url, { signal: AbortSignal.timeout(5000) });
    if (response.status !== 200) {
      image.removeAttribute("src");
      return null;
    }
    const old = image.src;
    image.src = URL.createObjectURL(await response.blob());
    await image.decode().finally(() => URL.revokeObjectURL(old));
    return response;
  }

  return () => running || run();
}
