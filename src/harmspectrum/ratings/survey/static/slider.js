// Keeps the slider, the number box and "Unsure" in step. Without it, the box alone serves.
"use strict";
{
  const [slider, box, unsure] = ["slider", "value", "unsure"].map((id) => document.getElementById(id));
  const THUMB = 28; // pixels, as in survey.css
  const SLOP = 10; // pixels that a tapping finger may slip
  const GLIDE = 100; // milliseconds: a page that has scrolled twice within them is still moving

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
  const chooseAt = ({ clientX }) => {
    const { left, width } = slider.getBoundingClientRect();
    const share = (clientX - left - THUMB / 2) / (width - THUMB);
    choose(Math.round(100 * Math.min(Math.max(share, 0), 1)));
  };

  // A browser moves a slider as soon as a finger lands on it, before it knows whether the finger
  // has come to scroll. So under a finger its moves are undone, and only a tap or a sideways drag
  // chooses. `finger` is null once it has lifted, so that keys and screen readers are heard.
  let finger = null;
  let scrolledAt = [-Infinity, -Infinity];
  addEventListener("scroll", (event) => (scrolledAt = [scrolledAt[1], event.timeStamp]));
  slider.addEventListener("input", () => (finger ? show() : choose(slider.value)));
  slider.addEventListener("pointerdown", (event) => {
    // A finger that lands on a moving page has come to stop it.
    const gesture = event.timeStamp - scrolledAt[0] < GLIDE ? "stop" : "tap";
    const before = [box.value, unsure.checked];
    finger = event.pointerType === "mouse" ? null : { start: event, gesture, before };
  });
  slider.addEventListener("pointermove", (event) => {
    if (["tap", "stop"].includes(finger?.gesture)) {
      const across = Math.abs(event.clientX - finger.start.clientX);
      const along = Math.abs(event.clientY - finger.start.clientY);
      if (Math.hypot(across, along) > SLOP) finger.gesture = across > along ? "drag" : "scroll";
    }
    if (finger?.gesture === "drag") chooseAt(event);
  });
  slider.addEventListener("pointerup", (event) => {
    // Pressing the hidden thumb with the mouse fires no input event.
    const unheard = !finger && box.value === "" && !event.button;
    if (unheard || ["tap", "drag"].includes(finger?.gesture)) chooseAt(event);
    // A pen that goes on to hover must not go on dragging.
    if (finger) finger.gesture = "done";
  });
  // The browser has taken the gesture over, to scroll or zoom.
  slider.addEventListener("pointercancel", () => {
    if (finger) [box.value, unsure.checked] = finger.before;
    show();
  });
  for (const lifted of ["touchend", "touchcancel", "keydown"]) {
    slider.addEventListener(lifted, (event) => {
      if (!event.touches?.length) finger = null;
    });
  }
  // Some browsers turn the wheel into steps of the control that has the focus.
  for (const control of [slider, box]) {
    const dodge = () => {
      if (document.activeElement !== control) return;
      control.blur();
      setTimeout(() => control.focus({ preventScroll: true }));
    };
    control.addEventListener("wheel", dodge, { passive: false });
  }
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
