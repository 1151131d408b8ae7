// Sends the form until the server has it, so that a restart or a lost signal costs no answer.
"use strict";
{
  const form = document.querySelector("form");

  const send = async (body) => {
    const options = { method: "POST", body, redirect: "manual", signal: AbortSignal.timeout?.(15000) };
    const reply = await fetch(form.action, options).catch(() => null);
    if (reply?.type === "opaqueredirect") return location.replace("./");
    // A refusal: send the form in the ordinary way, to show the server's reason.
    if (reply && reply.status < 500) return form.submit();
    document.getElementById("status").textContent =
      "Not saved yet. Please keep this page open while we try again.";
    setTimeout(send, 1000, body);
  };

  let sending = false;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (sending) return;
    sending = true;
    // What is on the screen must stay what is being sent.
    for (const part of form.querySelectorAll("#slider, .rating, fieldset, .actions")) part.inert = true;
    send(new URLSearchParams(new FormData(form)));
  });
  // A page restored from the browser's memory may be one that was answered.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}
