// All that is shown follows from the address, as in report.html#status=failed&sort=used or report.html#case=ID.

const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

// A lone surrogate, which a file's name can hold, does not survive in an address.
const asInAddress = (text) => new URLSearchParams({ text }).get("text");

function hashOf(settings) {
  return `#${new URLSearchParams(Object.entries(settings).filter(([, value]) => value))}`;
}

// Another view, or with `stay` the same one drawn afresh. With `typing`, a whole word takes one step in the history.
function go(settings, { stay = false, typing = false } = {}) {
  const isSameStep = hashOf(settings) === (location.hash || "#") || (typing && history.state?.typing);
  history[isSameStep ? "replaceState" : "pushState"]({ typing }, "", hashOf(settings));
  draw();
  if (!stay) arrive();
}

const refine = (settings) => go({ ...address(), view: viewName(), page: "", ...settings }, { stay: true });

function link(settings, className, ...children) {
  const element = attributed(make("a", className, children), { href: hashOf(settings), draggable: false });
  element.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const selection = getSelection();
    const isSelecting = event.detail > 0 && !selection.isCollapsed && element.contains(selection.focusNode);
    if (!isSelecting) go(settings);
  });
  return element;
}
