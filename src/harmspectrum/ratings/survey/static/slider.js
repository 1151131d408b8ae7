// Keeps the slider, the number box and "Unsure" in step. Without it, the box alone serves.
"use strict";
{
  const [slider, box, unsure] = ["slider", "value", "unsure"].map((id) => document.getElementById(id));
  const THUMB = 28; // pixels, as in survey.css

  const show = () => {
    const set = box.value !== "";
    slider.value = set ? box.value : 50;
    slider.classList.toggle("unset", !set);
    slider.setAttribute("aria-valuetext", set ? box.value : "Not set");
    box.setCustomValidity(set || unsure.checked ? "" : "Give a rating, or choose “Unsure”.");
  };
  const choose = (value) => {
    box.value = value;
    unsure.checked = false;
    show();
  };

  slider.addEventListener("input", () => choose(slider.value));
  // Pressing the hidden thumb fires no input event, and tapping it not even a click.
  slider.addEventListener("pointerup", (event) => {
    if (box.value !== "" || event.button) return;
    const { left, width } = slider.getBoundingClientRect();
    const share = (event.clientX - left - THUMB / 2) / (width - THUMB);
    choose(Math.round(100 * Math.min(Math.max(share, 0), 1)));
  });
  slider.addEventListener("keydown", (event) => {
    if (/^[0-9]$/.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey)) {
      choose("");
      box.focus();
    }
  });
  box.addEventListener("input", () => {
    unsure.checked = false;
    show();
  });
  unsure.addEventListener("change", () => {
    box.value = "";
    show();
  });

  slider.hidden = false;
  slider.focus({ preventScroll: true });
  show();
}
