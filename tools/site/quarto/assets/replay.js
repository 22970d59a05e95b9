// Replays the frames that tools/site/recorder.py recorded. It computes and draws nothing itself.
(() => {
  const SWEEP_MILLISECONDS = 7000;

  async function load(address) {
    const script = Object.assign(document.createElement("script"), { src: address });
    await new Promise((onload, onerror) =>
      document.head.append(Object.assign(script, { onload, onerror })),
    ).finally(() => script.remove());
    const packed = await fetch(`data:application/gzip;base64,${script.recording}`);
    return new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).json();
  }

  function addPlay(button, slider, show) {
    let timer;
    const stop = () => {
      timer = clearInterval(timer);
      button.textContent = "Play";
    };
    const step = () => {
      slider.stepUp();
      show();
      if (slider.value === slider.max) stop();
    };
    slider.addEventListener("input", stop);
    button.addEventListener("click", () => {
      if (timer) return stop();
      // A sweep that was paused goes on. Any other starts from the beginning.
      if (slider.value === slider.max || slider.value === slider.defaultValue) slider.value = 0;
      show();
      button.textContent = "Pause";
      timer = setInterval(step, SWEEP_MILLISECONDS / slider.max);
    });
  }

  async function start(explorer) {
    const [frame, caption, play] = [".frame", ".caption", ".play"].map((part) =>
      explorer.querySelector(part),
    );
    const [pieces, frames] = await load(explorer.dataset.frames);
    const sliders = [...explorer.querySelectorAll("input")];
    const notches = sliders.map((slider) => JSON.parse(slider.dataset.notches));

    function draw() {
      let number = 0;
      sliders.forEach((slider, k) => {
        number = number * notches[k].length + slider.valueAsNumber;
        slider.nextElementSibling.textContent = notches[k][slider.value];
        slider.setAttribute("aria-valuetext", notches[k][slider.value]);
      });
      const [words, ...tags] = frames[number].map((place) => pieces[place]);
      caption.textContent = words;
      frame.innerHTML = tags.join("");
    }

    // The speaker's window holds its own copy of a deck. The room must see what is moved there.
    const place = [...document.querySelectorAll(".explorer")].indexOf(explorer);
    const copies = explorer.closest(".reveal") && new BroadcastChannel(`${location.pathname} ${place}`);
    copies?.addEventListener("message", ({ data }) => {
      sliders.forEach((slider, k) => (slider.value = data[k]));
      draw();
    });
    function show() {
      draw();
      copies?.postMessage(sliders.map((slider) => slider.value));
    }

    explorer.addEventListener("input", show);
    if (play) addPlay(play, sliders.at(-1), show);
    // reveal.js ignores keys while a slider has the focus, and a presenter's clicker sends these.
    explorer.addEventListener("keydown", ({ key, target }) => {
      const turnsSlide = ["PageDown", "PageUp", "Escape"].includes(key);
      if (turnsSlide && explorer.closest(".reveal")) target.blur();
    });
    explorer.setAttribute("data-prevent-swipe", "");
    for (const control of explorer.querySelectorAll(":disabled")) control.disabled = false;
  }

  const watcher = new IntersectionObserver(
    (changes) => {
      for (const { target, isIntersecting } of changes) {
        if (!isIntersecting) continue;
        watcher.unobserve(target);
        start(target).catch(() => {
          const words = " The sliders could not be loaded. Reload the page to try again.";
          target.querySelector(".caption").append(words);
        });
      }
    },
    { rootMargin: "600px" },
  );
  addEventListener("DOMContentLoaded", () => {
    for (const explorer of document.querySelectorAll(".explorer")) watcher.observe(explorer);
  });
})();
