// What is folded on the screen is open on paper.

addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll(".aw details:not([open])");
  for (const details of folded) details.open = true;
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});
