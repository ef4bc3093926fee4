// Says so if one of the page's scripts does not load. It is no module, so it needs none of them.

addEventListener(
  "error",
  ({ target }) => {
    const loading = document.getElementById("loading");
    if (loading && target instanceof HTMLScriptElement) {
      loading.textContent = loading.dataset.failed ?? "";
    }
  },
  { capture: true },
);
