// The report's replay. Frames are JSON lines, in gzip and base64; one is parsed when it is shown.
async function replay(packed) {
  const [play, slider, step, scene] = ["play", "slider", "step", "scene"].map(id => document.getElementById(id));
  const bytes = Uint8Array.from(atob(packed.textContent), letter => letter.charCodeAt(0));
  const text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  const frames = text.trimEnd().split("\n"), gallery = new Gallery(scene);
  let timer = null;

  function show(index) {
    const frame = JSON.parse(frames[index]);
    slider.value = index;
    step.value = `step ${frame.step.toLocaleString("en")}`;
    arrange(scene, frame.panels);
    gallery.show(frame.panels);
  }

  function stop() {
    clearInterval(timer);
    [timer, play.textContent] = [null, "Play"];
  }

  function advance() {
    show((slider.valueAsNumber + 1) % frames.length);
    if (slider.valueAsNumber === frames.length - 1) stop();
  }

  slider.max = frames.length - 1;
  slider.oninput = () => { stop(); show(slider.valueAsNumber); };
  play.onclick = () => {
    if (timer) return stop();
    [timer, play.textContent] = [setInterval(advance, 250), "Pause"];
    advance();
  };
  show(frames.length - 1);
}

const packed = document.getElementById("frames");
if (packed) replay(packed);
