// Uploads and downloads for both pages. Files travel inside requests and answers, so no server ever stores one.
globalThis.arabicwerFiles = (() => {
  const chosen = {};

  function choose(name, files) {
    chosen[name] = files;
    document.querySelector(`[data-chosen="${name}"]`).textContent = files.map((file) => file.name).join(", ");
  }

  function clear(name) {
    for (const input of document.querySelectorAll(name ? `[data-picker="${name}"]` : "[data-picker]")) {
      choose(input.dataset.picker, []);
    }
    if (!name) for (const key in chosen) chosen[key] = [];
  }

  function asBase64(file) {
    return new Promise((resolve) => {
      const reader = new FileReader();
      reader.onloadend = () => resolve(reader.error ? null : reader.result.split(",").slice(1).at(-1) ?? "");
      reader.readAsDataURL(file);
    });
  }

  // Files over the limit are named but not sent; the calculator then words the refusal.
  async function read(name, limit) {
    const files = chosen[name] ?? [];
    const fits = files.reduce((total, file) => total + file.size, 0) <= limit;
    const describe = async (file) => ({ name: file.name, size: file.size, data: fits ? await asBase64(file) : null });
    return JSON.stringify(await Promise.all(files.map(describe)));
  }

  async function download({ download: name, gzip }) {
    const bytes = Uint8Array.from(atob(gzip), (character) => character.charCodeAt(0));
    const blob = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).blob();
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
  }

  document.addEventListener("change", ({ target }) => {
    if (!target.dataset?.picker) return;
    choose(target.dataset.picker, [...target.files]);
    target.value = "";
  });
  document.addEventListener("click", ({ target }) => {
    if (target.dataset?.clear) clear(target.dataset.clear);
    if (target.dataset?.download) download(target.dataset);
  });
  return { read, clear };
})();
