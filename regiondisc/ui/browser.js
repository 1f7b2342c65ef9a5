// What Streamlit's page does not do by itself. It is sent with every page, and runs once in a tab.
window.regiondisc ??= (() => {
  const BUTTON = '[data-testid="stButton"] button, [data-testid="stFormSubmitButton"] button';
  const BOX = '[data-testid="stTextInput"], [data-testid="stNumberInput"], [data-testid="stTextArea"]';
  const LINK = '[data-testid="stTopNavLink"], [data-testid="stPageLink-NavLink"]';
  const COMMIT_MILLISECONDS = 400; // for a control to send its value, and the rerun to start
  const MOST_MILLISECONDS = 3000;

  const drop = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };

  // A double click presses a button once. Its second click may land on whatever has taken that place.
  addEventListener("click", (event) => event.detail > 1 && event.target.closest(BUTTON) && drop(event), true);

  // A change of page drops the values that are on their way to the server, so it waits for them.
  let typed = false;
  let touched = -Infinity;
  const running = () => document.querySelector('[data-testid="stApp"]').dataset.testScriptState === "running";
  const sinceTouched = () => performance.now() - touched;
  const settled = () => sinceTouched() > COMMIT_MILLISECONDS && (!running() || sinceTouched() > MOST_MILLISECONDS);
  addEventListener("input", (event) => (typed ||= Boolean(event.target.closest(BOX))), true);
  addEventListener("focusout", () => {
    if (typed) touched = performance.now();
    typed = false;
  }, true);
  addEventListener("pointerup", (event) => {
    if (!event.target.closest?.(LINK)) touched = performance.now();
  }, true);
  addEventListener("click", (event) => {
    const link = event.target.closest(LINK);
    if (!link || settled()) return;
    drop(event);
    document.body.classList.add("leaving");
    const leave = () => {
      if (!settled()) return setTimeout(leave, 50);
      document.body.classList.remove("leaving");
      link.click();
    };
    leave();
  }, true);

  // Streamlit drops the project from the address when the page changes, and the server puts it back.
  // Each would be a step of the Back button.
  const push = history.pushState.bind(history);
  history.pushState = (state, title, address) => {
    const next = new URL(address, location.href);
    next.search ||= location.search;
    const stays = next.pathname === location.pathname && [next.search, ""].includes(location.search);
    return stays ? history.replaceState(state, title, next) : push(state, title, next);
  };

  const fetched = new Set();
  const download = (path) => {
    if (fetched.has(path)) return;
    fetched.add(path);
    Object.assign(document.createElement("a"), { href: path, download: "" }).click();
  };
  return { download };
})();
