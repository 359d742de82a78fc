// The live page. It asks for what it shows, and asks for nothing while its tab is hidden.

const page = new Proxy({}, { get: (_, id) => document.getElementById(id) });
const token = new URLSearchParams(location.hash.slice(1)).get("token");
const headers = token ? { Authorization: `Bearer ${token}` } : {};

const scene = new Gallery(page.scene, inspect), charts = new Gallery(page.charts), brain = new Gallery(page.brain);
let state;      // of the board
let run;        // the name of the run on show
let agent;      // the id of the inspected agent
let have = -1;  // the step of the frame on show
let charted;    // the run and step that the charts reach
let activity;   // the range that the inspected agent's units have covered
let waiting = new AbortController();

const whole = new Intl.NumberFormat("en");
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, roundingPriority: "morePrecision", maximumFractionDigits: 0 });
const brief = x => tickLabel(Number(x.toPrecision(3)), Math.max(x, 1));

function duration(seconds) {
  const [size, unit] = [[86400, "days"], [3600, "h"], [60, "min"]].find(([size]) => seconds >= 2 * size) ?? [1, "s"];
  return `${whole.format(Math.ceil(seconds / size))} ${unit}`;
}

async function ask(path, query, options) {
  const response = await fetch(`api/${path}?${new URLSearchParams(query)}`, { headers, ...options });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// poll calls refresh again and again, with at least some milliseconds between starts.
async function poll(refresh, milliseconds) {
  for (;;) {
    let wait = milliseconds;
    const began = performance.now();
    await refresh().catch(error => {
      if (error.name === "AbortError") return;
      showTrouble(error);
      wait = 2000;
    });
    await new Promise(resolve => setTimeout(resolve, began + wait - performance.now()));
    await new Promise(requestAnimationFrame);
  }
}

function showTrouble(error) {
  const lost = error instanceof TypeError;
  Object.assign(page.state, { className: "badge", textContent: lost ? "disconnected" : "error" });
  page.rate.textContent = lost ? "The runner has ended. Give it --linger to keep this page alive for longer." : error.message;
  if (lost) page.pause.disabled = page.step.disabled = page.speed.disabled = true;
}

function showState(latest) {
  state = { shown: [], recent: [], ...latest };
  if (!state.shown.some(each => each.name === run)) choose(state.shown[0]?.name);
  const status = state.shown.find(each => each.name === run) ?? state.recent[0];
  const sweep = state.planned > 1, active = state.counts.running + state.counts.pending > 0;

  page.locked.hidden = state.may_control;
  page.pause.disabled = page.speed.disabled = !state.may_control || !active;
  page.step.disabled = page.pause.disabled || !state.paused;
  page.pause.textContent = state.paused ? "Run" : "Pause";
  if (![...page.speed.options].some(option => Number(option.value) === state.speed)) { // a script has set it
    page.speed.add(new Option(`${rounded.format(state.speed)} steps/s`, state.speed));
  }
  if (document.activeElement !== page.speed) page.speed.value = state.speed;

  const word = sweep && !active ? "ended" : status?.state ?? "starting";
  Object.assign(page.state, { className: `badge ${word}`, textContent: word });
  if (sweep && !active) {
    [page.where.textContent, page.rate.textContent] = [`${whole.format(state.planned)} runs`, ""];
  } else if (status) {
    page.where.textContent = `${sweep ? `${status.name}: ` : ""}step ${whole.format(status.step)} of ${whole.format(status.steps)}`;
    page.rate.textContent = status.detail?.split("\n")[0] ?? describeRate(status);
  }
  const share = each => each.steps && each.state !== "done" ? each.step / each.steps : 1;
  const ended = state.planned - state.counts.running - state.counts.pending;
  page.progress.value = sweep ? state.shown.reduce((sum, each) => sum + share(each), ended) / state.planned : status ? share(status) : 0;
  if (sweep) showRuns();
}

function describeRate({ rate, agent_rate: agentRate, step, steps }) {
  const speed = Math.min(rate, state.speed || Infinity); // the measured rate lags behind a new limit
  return speed ? `${brief(speed)} steps/s · ${brief(agentRate * speed / rate)} agent-steps/s · ${duration((steps - step) / speed)} left` : "";
}

function showRuns() {
  const badge = (name, text) => element("span", { className: `badge ${name}` }, text);
  const row = (status, className, onpointerdown) => element("tr", { className, onpointerdown },
    element("td", {}, status.name), element("td", {}, badge(status.state, status.state)),
    element("td", { className: "number" }, `step ${whole.format(status.step)}`), element("td", {}, status.detail?.split("\n")[0] ?? ""));
  page.sweep.hidden = false;
  page.counts.replaceChildren(...["done", "failed", "interrupted", "running", "pending"]
    .filter(name => state.counts[name]).map(name => badge(name, `${whole.format(state.counts[name])} ${name}`)));
  page.runs.replaceChildren(
    ...state.shown.map(status => row(status, status.name === run ? "shown chosen" : "shown", () => choose(status.name))),
    ...state.recent.map(status => row(status, "", null)));
}

function choose(name) {
  if (name === run) return;
  run = name;
  inspect(undefined);
}

function inspect(id) {
  [agent, have, activity] = [id, -1, [0, 0]];
  page.inspector.hidden = true;
  page.facts.replaceChildren();
  brain.show([]);
  waiting.abort();
  waiting = new AbortController();
}

async function refreshFrame() {
  const frame = run === undefined ? null : await ask("frame", { run, have, agent: agent ?? 0 }, { signal: waiting.signal });
  if (!frame) return;
  const panels = frame.panels ?? [], inspected = agent !== undefined && frame.agent?.id === agent;
  const over = frame.final || !["running", "paused"].includes(state.shown.find(each => each.name === run)?.state);
  // A frame taken before the click lacks the agent, and is asked for again.
  if (agent === undefined || inspected || over || frame.note) have = frame.step;
  page.world.hidden = !panels.length && !frame.note;
  arrange(page.world, panels);
  page.hint.textContent = frame.note ?? (!over && panels.some(p => p.series?.some(s => s.ids)) ? "Click an agent to inspect it." : "");
  scene.show(panels, agent);
  if (inspected) showAgent(frame.agent);
}

function showAgent({ id, group, names = [], values, units, activity: levels }) {
  page.inspector.hidden = false;
  page.who.textContent = `Agent ${id} ${group ? `of ${group}` : "has died"}`;
  if (!group) return;
  page.facts.replaceChildren(...names.map((name, i) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, values[i] === null ? "none" : rounded.format(values[i])))));
  if (!levels) return brain.show([]);
  activity = levels.reduce(([min, max], x) => [Math.min(min, Math.floor(x)), Math.max(max, Math.ceil(x))], activity);
  brain.show([{
    title: "Unit activity", x: { names: units }, y: { min: activity[0], max: activity[1] },
    series: [{ mark: "bars", x: levels.map((_, i) => i), y: levels }],
  }]);
}

async function refreshCharts() {
  const status = state.shown.find(each => each.name === run), reach = JSON.stringify([run, status?.step, status?.state]);
  if (!status || reach === charted) return;
  const moving = [], constant = [];
  for (const panel of (await ask("charts", { run })) ?? []) {
    const values = new Set(panel.series.flatMap(s => s.y).filter(y => y !== null));
    if (values.size > 1) moving.push(panel);
    else if (values.size) constant.push(`${panel.title} = ${rounded.format(...values)}${panel.series.length > 1 ? " in each group" : ""}`);
  }
  charted = reach;
  page.measures.hidden = !moving.length && !constant.length;
  page.constants.textContent = constant.length ? `Unchanged: ${constant.join(" · ")}` : "";
  page.charts.classList.toggle("few", moving.length <= 4);
  charts.show(moving);
}

const control = (path, body) => ask(path, {}, { method: "POST", body: JSON.stringify(body) }).then(showState, showTrouble);
page.pause.onclick = () => control("pace", { paused: !state.paused });
page.step.onclick = () => control("step", {});
page.speed.onchange = () => control("pace", { speed: Number(page.speed.value) });
page.close.onclick = () => inspect(undefined);
onkeydown = event => {
  const button = { " ": page.pause, ArrowRight: page.step, Escape: page.close }[event.key];
  if (!button || event.target === page.speed || (event.key === " " && event.target !== document.body)) return;
  event.preventDefault();
  button.click();
};

ask("state").then(showState).then(() => {
  poll(() => ask("state").then(showState), 300);
  poll(refreshFrame, 30);
  poll(refreshCharts, 1000);
}, showTrouble);
