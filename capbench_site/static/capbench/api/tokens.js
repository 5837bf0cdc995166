// Copies the new token. The clipboard interface is missing over plain HTTP.
document.getElementById("copy")?.addEventListener("click", async ({ target }) => {
  const secret = document.getElementById("secret");
  secret.select();
  try {
    await navigator.clipboard.writeText(secret.value);
    target.textContent = "Copied";
  } catch {
    target.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }
});
