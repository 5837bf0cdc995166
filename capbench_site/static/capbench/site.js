// What every page needs: failed requests are said aloud, and menus close.
(() => {
  const trouble = document.getElementById("trouble");
  const say = (text) => {
    trouble.textContent = text;
    trouble.hidden = !text;
  };

  // A page that handles a failure itself calls preventDefault() on the event.
  document.addEventListener("htmx:responseError", (event) => {
    if (event.defaultPrevented) return;
    const xhr = event.detail.xhr;
    const plain = (xhr.getResponseHeader("Content-Type") || "").startsWith("text/plain");
    say(plain ? xhr.responseText : `That did not work (error ${xhr.status}). Try again.`);
  });
  document.addEventListener("htmx:sendError", (event) => {
    if (!event.defaultPrevented) say("The server cannot be reached.");
  });
  document.addEventListener("htmx:afterSwap", () => say(""));

  // From the cookie, since signing in again in another tab changes it.
  document.addEventListener("htmx:configRequest", (event) => {
    const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/);
    if (!token || event.detail.verb === "get") return;
    event.detail.headers["X-CSRFToken"] = token[1];
    delete event.detail.parameters.csrfmiddlewaretoken;
  });

  const closeMenus = (except) => {
    for (const menu of document.querySelectorAll("details.menu[open]")) {
      if (!menu.contains(except)) menu.open = false;
    }
  };
  document.addEventListener("click", (event) => closeMenus(event.target));
  document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));

  document.addEventListener("click", async ({ target }) => {
    if (!target.dataset?.copy) return;
    const field = document.getElementById(target.dataset.copy);
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      target.textContent = "Copied";
    } catch { // the clipboard interface is missing over plain HTTP
      target.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    }
  });

  document.addEventListener("submit", (event) => {
    const question = event.submitter?.dataset.confirm || event.target.dataset.confirm;
    if (question && !confirm(question)) event.preventDefault();
  });
})();
