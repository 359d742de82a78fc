// Draws the panels of sdk/figure, in their JSON form, on canvases. A missing number is null.
// Text from a run reaches the page only through textContent and fillText.

const INK = "#1f2933", MUTED = "#52606d", FAINT = "#e6e9ed";
const GROUND = 0.6; // the opacity of cells that have marks on them
const FONT = '12px -apple-system, "Segoe UI", "Liberation Sans", Arial, sans-serif';

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function colorOf(color, index) {
  if (color < 0) return color === -1 ? palette.grey : INK;
  return palette.hues[(color ? color - 1 : index) % palette.hues.length];
}

const tickFormats = {
  compact: new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 7 }),
  plain: new Intl.NumberFormat("en", { maximumSignificantDigits: 7, useGrouping: false }),
  scientific: new Intl.NumberFormat("en", { notation: "scientific" }),
};

function tickLabel(x, reach) {
  const style = reach >= 1e4 ? "compact" : reach < 1e-3 && x !== 0 ? "scientific" : "plain";
  return tickFormats[style].format(x + 0).replace("K", "k").replace("E", "e").replace("-", "−");
}

// A Scale maps data to pixels. Its range is kept in logarithms if the axis is logarithmic.
class Scale {
  lo = Infinity;
  hi = -Infinity;
  fractional = false; // some datum is not a whole number

  constructor(axis = {}) { this.axis = axis; }

  linear(x) { return x === null ? NaN : this.axis.log ? Math.log10(x) : x; }

  add(values) {
    for (const value of values ?? []) {
      const x = this.linear(value);
      if (!Number.isFinite(x)) continue;
      if (x % 1) this.fractional = true;
      if (x < this.lo) this.lo = x;
      if (x > this.hi) this.hi = x;
    }
  }

  // settle fixes the range, with a margin around the data but none around the values in flush.
  settle(flush = []) {
    const { min = 0, max = 0, names } = this.axis;
    const margin = Math.max((this.hi - this.lo) / 25, 0);
    const edges = flush.map(x => this.linear(x));
    if (!edges.includes(this.lo)) this.lo -= margin;
    if (!edges.includes(this.hi)) this.hi += margin;
    this.add(flush);
    if (names) [this.lo, this.hi] = [-0.5, names.length - 0.5];
    if (min < max && Number.isFinite(this.linear(min))) [this.lo, this.hi] = [this.linear(min), this.linear(max)];
    if (this.lo > this.hi) [this.lo, this.hi] = [0, 1];
    if (this.hi - this.lo <= 1e-11 * Math.abs(this.hi)) {
      const half = Math.abs(this.hi) / 10 || 1;
      [this.lo, this.hi] = [this.lo - half, this.hi + half];
    }
    return this;
  }

  span(from, to) { [this.from, this.to] = this.axis.reversed ? [to, from] : [from, to]; }

  share(x) { return (this.linear(x) - this.lo) / (this.hi - this.lo); }

  at(x) { return this.from + this.share(x) * (this.to - this.from); }

  // ticks returns at most about that many pairs of a value and its label.
  ticks(most) {
    const { hidden, names, log } = this.axis;
    if (hidden) return [];
    if (names) return names.map((name, i) => [i, name]).filter(([i]) => i % Math.max(Math.ceil(names.length / most), 1) === 0);
    const rough = (this.hi - this.lo) / Math.max(most, 4), power = 10 ** Math.floor(Math.log10(rough));
    const whole = log || (!this.fractional && this.hi - this.lo >= 1 && !(this.axis.min || this.axis.max));
    const step = Math.max(power * ([1, 2, 5].find(m => m * power >= rough) ?? 10), whole ? 1 : 0);
    const ticks = [];
    for (let i = Math.ceil(this.lo / step - 1e-9); i <= this.hi / step + 1e-9; i++) {
      const x = log ? 10 ** (i * step) : i * step;
      ticks.push([x, tickLabel(x, log ? x : Math.max(-this.lo, this.hi))]);
    }
    return ticks;
  }
}

function extentOf(cells) {
  const { x0 = 0, x1 = 0, y0 = 0, y1 = 0, width, values } = cells;
  return x0 || x1 || y0 || y1 ? [[x0, x1], [y0, y1]] : [[-0.5, width - 0.5], [-0.5, values.length / width - 0.5]];
}

function channels(css) { return [1, 3, 5].map(i => parseInt(css.slice(i, i + 2), 16)); }

// aspectOf returns how many times wider than high a panel is. A map, whose axes are fixed and hidden,
// keeps its proportions unless it is a mere strip.
function aspectOf({ square, x, y } = {}) {
  const [width, height] = [x, y].map(({ hidden, min = 0, max = 0 } = {}) => hidden ? max - min : 0);
  return square ? 1 : width > 0 && height > 0 ? Math.min(Math.max(width / height, 1 / 4), 8) : undefined;
}

// A Plot is one panel, drawn on a canvas.
class Plot {
  constructor(canvas, panel) {
    const ratio = devicePixelRatio, width = canvas.clientWidth, height = canvas.clientHeight;
    Object.assign(canvas, { width: Math.round(width * ratio), height: Math.round(height * ratio) });
    this.context = canvas.getContext("2d");
    this.context.scale(ratio, ratio);
    Object.assign(this.context, { font: FONT, lineJoin: "round", textBaseline: "middle" });
    this.panel = panel;
    this.series = (panel.series ?? []).filter(s => s.x?.length && s.y?.length);
    this.cells = panel.cells?.values?.length && panel.cells.width > 0 ? panel.cells : null;
    this.fit();
    this.layOut(width, height);
  }

  fit() {
    const x = this.x = new Scale(this.panel.x), y = this.y = new Scale(this.panel.y);
    const [flushX, flushY] = this.cells ? extentOf(this.cells) : [[], []];
    x.add(flushX);
    y.add(flushY);
    this.bars = this.series.filter(s => s.mark === "bars");
    const places = [...new Set(this.bars.flatMap(s => s.x))].sort((a, b) => a - b);
    this.gap = places.length < 2 ? 1 : places.slice(1).reduce((least, place, i) => Math.min(least, place - places[i]), Infinity);
    if (places.length) {
      x.add([places[0] - this.gap / 2, places.at(-1) + this.gap / 2]);
      y.add([0]);
      flushY.push(0);
    }
    for (const s of this.series) {
      x.add(s.x);
      [s.y, s.low, s.high].forEach(values => y.add(values));
      if (s.mark === "line") flushX.push(s.x[0], s.x.at(-1));
    }
    for (const rule of this.panel.rules ?? []) (rule.vertical ? x : y).add([rule.at]);
    x.settle(flushX);
    y.settle(flushY);
    if (this.cells && this.cells.scale !== "categorical") {
      this.shades = new Scale({ min: this.cells.min, max: this.cells.max });
      this.shades.add(this.cells.values);
      this.shades.settle([this.shades.lo, this.shades.hi]);
      this.ramp = this.cells.scale === "diverging" ? palette.diverging : palette.sequential;
    }
  }

  layOut(width, height) {
    const { x, y } = this;
    const widest = ticks => Math.max(0, ...ticks.map(([, label]) => this.context.measureText(label).width));
    const bottom = (x.axis.hidden ? 2 : 20) + (x.axis.label ? 16 : 0), top = 7;
    this.yTicks = y.ticks((height - bottom - top) / 22);
    this.barTicks = this.shades && this.cells.label ? this.shades.ticks(6) : null;
    this.left = (y.axis.hidden ? 1 : Math.max(widest(this.yTicks), 24) + 8) + (y.axis.label ? 17 : 0);
    this.width = width - this.left - (this.barTicks ? widest(this.barTicks) + 46 : x.axis.hidden ? 1 : 16);
    this.top = top;
    this.height = height - top - bottom;
    if (this.panel.square) this.width = this.height = Math.min(this.width, this.height);
    [this.right, this.bottom] = [this.left + this.width, top + this.height];
    this.xTicks = x.ticks(this.width / (x.axis.names ? widest(x.ticks(Infinity)) + 6 : 56));
    x.span(this.left, this.right);
    y.span(this.bottom, top);
  }

  // draw rings the agent with the selected id, if the panel has it.
  draw(selected) {
    const c = this.context;
    this.drawAxes();
    c.save();
    c.beginPath();
    c.rect(this.left, this.top, this.width, this.height);
    c.clip();
    if (this.cells) this.drawCells();
    for (const rule of this.panel.rules ?? []) this.drawRule(rule);
    for (const s of this.series) this.drawSeries(s);
    for (const [id, px, py] of this.agents()) {
      if (id !== selected) continue;
      for (const [color, width] of [["#fff", 5], [INK, 2]]) this.stroke(color, width, () => c.arc(px, py, 12, 0, 2 * Math.PI));
    }
    c.restore();
    if (this.barTicks) this.drawColorBar();
  }

  * agents() {
    for (const s of this.series) {
      for (const [i, id] of (s.ids ?? []).entries()) yield [id, this.x.at(s.x[i]), this.y.at(s.y[i])];
    }
  }

  // pick returns the id of the agent nearest to a pixel, if one is near.
  pick(px, py) {
    let nearest, least = 24;
    for (const [id, x, y] of this.agents()) {
      const distance = Math.hypot(x - px, y - py);
      if (distance < least) [nearest, least] = [id, distance];
    }
    return nearest;
  }

  stroke(strokeStyle, lineWidth, trace) {
    Object.assign(this.context, { strokeStyle, lineWidth }).beginPath();
    trace();
    this.context.stroke();
  }

  segment(x0, y0, x1, y1) {
    if (!Number.isFinite(x0 + y0 + x1 + y1)) return;
    this.context.moveTo(x0, y0);
    this.context.lineTo(x1, y1);
  }

  write(text, x, y, textAlign, fillStyle = MUTED, angle = 0) {
    const c = this.context;
    c.save();
    Object.assign(c, { textAlign, fillStyle }).translate(x, y);
    c.rotate(angle);
    c.fillText(text, 0, 0);
    c.restore();
  }

  drawAxes() {
    const { x, y, left, right, top, bottom, context: c } = this;
    this.stroke(FAINT, 1, () => this.yTicks.forEach(([at]) => this.segment(left, y.at(at), right, y.at(at))));
    this.stroke(palette.grey, 1, () => {
      if (this.panel.square || this.cells) c.rect(left - 0.5, top - 0.5, this.width + 1, this.height + 1);
      else this.segment(left, bottom, right, bottom);
      for (const [at] of this.xTicks) this.segment(x.at(at), bottom, x.at(at), bottom + 4);
    });
    for (const [at, label] of this.xTicks) this.write(label, x.at(at), bottom + 13, "center");
    for (const [at, label] of this.yTicks) this.write(label, left - 6, y.at(at), "right");
    this.write(x.axis.label ?? "", (left + right) / 2, bottom + (x.axis.hidden ? 10 : 28), "center");
    this.write(y.axis.label ?? "", 7, (top + bottom) / 2, "center", MUTED, -Math.PI / 2);
  }

  drawCells() {
    const { width, values } = this.cells, height = Math.ceil(values.length / width), c = this.context;
    const image = new ImageData(width, height), colors = (this.ramp ?? palette.hues).map(channels);
    values.forEach((value, i) => {
      let color;
      if (value === null) color = channels(FAINT);
      else if (this.ramp) color = colors[Math.round(Math.min(Math.max(this.shades.share(value), 0), 1) * (colors.length - 1))];
      else if (value >= 1) color = colors[Math.floor(value - 1) % colors.length];
      else if (value < 0) color = channels(colorOf(value));
      if (!color) return;
      image.data.set(color, 4 * i);
      image.data[4 * i + 3] = 255;
    });
    const bitmap = new OffscreenCanvas(width, height);
    bitmap.getContext("2d").putImageData(image, 0, 0);
    const [[x0, x1], [y0, y1]] = extentOf(this.cells);
    c.save();
    c.imageSmoothingEnabled = false;
    c.globalAlpha = this.series.length ? GROUND : 1;
    c.transform(this.x.at(x1) - this.x.at(x0), 0, 0, this.y.at(y1) - this.y.at(y0), this.x.at(x0), this.y.at(y0));
    c.drawImage(bitmap, 0, 0, 1, 1);
    c.restore();
  }

  drawColorBar() {
    const c = this.context, left = this.right + 10;
    const gradient = c.createLinearGradient(0, this.bottom, 0, this.top);
    this.ramp.forEach((color, i) => gradient.addColorStop(i / (this.ramp.length - 1), color));
    Object.assign(c, { fillStyle: gradient, globalAlpha: this.series.length ? GROUND : 1 }).fillRect(left, this.top, 10, this.height);
    c.globalAlpha = 1;
    this.shades.span(this.bottom - 3, this.top);
    for (const [at, label] of this.barTicks) this.write(label, left + 14, this.shades.at(at), "left");
    const beyond = Math.max(0, ...this.barTicks.map(([, label]) => c.measureText(label).width));
    this.write(this.cells.label, left + beyond + 26, (this.top + this.bottom) / 2, "center", MUTED, -Math.PI / 2);
  }

  drawRule({ at, vertical, label = "" }) {
    const x = this.x.at(at), y = this.y.at(at);
    this.context.setLineDash([4, 4]);
    this.stroke(MUTED, 1, () => vertical ? this.segment(x, this.top, x, this.bottom) : this.segment(this.left, y, this.right, y));
    this.context.setLineDash([]);
    if (!vertical) this.write(label, this.right - 2, y - 8, "right");
    else if (x < (this.left + this.right) / 2) this.write(label, x + 4, this.top + 8, "left");
    else this.write(label, x - 4, this.top + 8, "right");
  }

  // zoom returns how much larger than usual marks are: larger on a large panel, but smaller in a crowd.
  zoom() {
    const points = this.series.reduce((sum, s) => sum + (s.mark === "points" && !(s.weight < 0) ? s.x.length : 0), 0);
    const spacing = Math.sqrt(this.width * this.height / points);
    return Math.min(Math.max(this.width / 380, 0.85), 1.5, Math.max(spacing / 13, 0.5));
  }

  drawSeries(s) {
    const c = this.context, weight = Math.sign(s.weight ?? 0) + 1, zoom = this.zoom();
    const look = {
      color: colorOf(s.color, this.panel.series.indexOf(s)),
      width: [1, 1.8, 3][weight], radius: [1.7, 3, 4.6][weight] * zoom,
    };
    Object.assign(c, { fillStyle: look.color, globalAlpha: weight ? 1 : s.mark === "edges" && s.x.length > 1000 ? 0.15 : 0.4 });
    const px = s.x.map(x => this.x.at(x)), py = s.y.map(y => this.y.at(y));
    const draw = { line: this.drawLine, points: this.drawPoints, bars: this.drawBars, arrows: this.drawArrows, edges: this.drawArrows };
    draw[s.mark]?.call(this, s, px, py, look);
    c.save();
    if (s.mark === "text") c.font = (weight > 1 ? "bold " : "") + FONT.replace("12", Math.round(14 * zoom));
    s.labels?.forEach((label, i) => {
      if (!Number.isFinite(px[i] + py[i])) return;
      if (s.mark === "text") this.write(label, px[i], py[i], "center", look.color);
      else this.write(label, px[i], py[i] - look.radius - 7, "center", INK);
    });
    c.restore();
  }

  drawLine(s, px, py, { color, width }) {
    const c = this.context;
    if (s.low && s.high) {
      c.save();
      c.globalAlpha *= 0.18;
      c.beginPath();
      for (let i = 1; i < px.length; i++) {
        const corners = [[i - 1, s.low], [i, s.low], [i, s.high], [i - 1, s.high]].map(([j, ys]) => [px[j], this.y.at(ys[j])]);
        if (corners.flat().every(Number.isFinite)) corners.forEach((corner, j) => j ? c.lineTo(...corner) : c.moveTo(...corner));
      }
      c.fill();
      c.restore();
    }
    c.lineCap = "round";
    this.stroke(color, width, () => px.forEach((x, i) => {
      const from = Number.isFinite(px[i - 1] + py[i - 1]) ? i - 1 : i;
      this.segment(px[from], py[from], x, py[i]);
    }));
    c.lineCap = "butt";
  }

  drawErrors(s, px, color) {
    if (s.low && s.high) this.stroke(color, 1, () => px.forEach((x, i) => this.segment(x, this.y.at(s.low[i]), x, this.y.at(s.high[i]))));
  }

  // ahead returns the pixel that a mark's dx and dy lead to.
  ahead(s, i) { return [this.x.at(s.x[i] + (s.dx?.[i] ?? NaN)), this.y.at(s.y[i] + (s.dy?.[i] ?? NaN))]; }

  // wedge traces a triangle with its tip at (x, y).
  wedge(x, y, angle, length) {
    const c = this.context;
    c.moveTo(x, y);
    for (const side of [-0.36, 0.36]) c.lineTo(x - length * Math.cos(angle + side), y - length * Math.sin(angle + side));
    c.closePath();
  }

  drawPoints(s, px, py, { color, radius }) {
    const c = this.context;
    this.drawErrors(s, px, color);
    Object.assign(c, { strokeStyle: "#fff", lineWidth: 2 });
    px.forEach((x, i) => {
      const y = py[i], [ax, ay] = this.ahead(s, i);
      if (!Number.isFinite(x + y)) return;
      c.beginPath();
      if (Math.hypot(ax - x, ay - y) > 0) {
        const angle = Math.atan2(ay - y, ax - x);
        this.wedge(x + 1.8 * radius * Math.cos(angle), y + 1.8 * radius * Math.sin(angle), angle, 3.4 * radius);
      } else {
        c.arc(x, y, radius, 0, 2 * Math.PI);
      }
      if (this.cells) c.stroke();
      c.fill();
    });
  }

  drawBars(s, px, py) {
    const width = 0.8 * this.gap / (this.x.hi - this.x.lo) * this.width / this.bars.length;
    const centres = px.map(x => x + width * (this.bars.indexOf(s) - (this.bars.length - 1) / 2));
    const foot = this.y.axis.log ? this.bottom : this.y.at(0);
    centres.forEach((x, i) => this.context.fillRect(x - width / 2, py[i], width, foot - py[i]));
    this.drawErrors(s, centres, INK);
  }

  drawArrows(s, px, py, { color, width }) {
    const tips = px.map((_, i) => this.ahead(s, i));
    this.stroke(color, 0.7 * width, () => tips.forEach((tip, i) => this.segment(px[i], py[i], ...tip)));
    if (s.mark === "edges") return;
    this.context.beginPath();
    tips.forEach(([x, y], i) => {
      const length = Math.hypot(x - px[i], y - py[i]);
      if (length > 0) this.wedge(x, y, Math.atan2(y - py[i], x - px[i]), Math.min(3 + 2 * width, 0.7 * length));
    });
    this.context.fill();
  }
}

// A Gallery keeps a figure element for each of a list of panels. If it has onPick, a click on a
// panel calls that with the nearest agent's id, or with undefined.
class Gallery {
  panels = [];
  plots = [];

  constructor(host, onPick) {
    Object.assign(this, { host, onPick });
    new ResizeObserver(() => this.paint()).observe(host);
  }

  show(panels, selected) {
    Object.assign(this, { panels, selected });
    const frames = this.host.children;
    while (frames.length > panels.length) this.host.lastChild.remove();
    while (frames.length < panels.length) this.host.append(this.frame(frames.length));
    panels.forEach((panel, i) => {
      frames[i].style.setProperty("--aspect", aspectOf(panel) ?? "");
      frames[i].classList.toggle("square", Boolean(panel.square));
      frames[i].classList.toggle("keyed", Boolean(panel.cells?.label && panel.cells.scale !== "categorical"));
      frames[i].classList.toggle("pickable", Boolean(this.onPick && panel.series?.some(s => s.ids)));
      frames[i].firstChild.replaceChildren(...(panel.title ? [element("b", {}, panel.title)] : []), ...this.legend(panel));
      frames[i].lastChild.ariaLabel = panel.title || "Scene";
    });
    this.paint();
  }

  frame(index) {
    const onclick = event => this.onPick?.(this.plots[index]?.pick(event.offsetX, event.offsetY));
    return element("figure", { className: "panel" }, element("figcaption"), element("canvas", { role: "img", onclick }));
  }

  legend(panel) {
    const keys = new Map();
    panel.series?.forEach((s, i) => s.name && !keys.has(s.name) && keys.set(s.name, colorOf(s.color, i)));
    return [...keys].slice(0, 24).map(([name, color]) => element("span", {}, element("i", { style: `background: ${color}` }), name));
  }

  paint() {
    if (!this.host.clientWidth) return;
    this.plots = this.panels.map((panel, i) => new Plot(this.host.children[i].lastChild, panel));
    for (const plot of this.plots) plot.draw(this.selected);
  }
}

// arrange tells the style sheet how many of a scene's panels stand side by side, and about how many
// times wider than high they then are together.
function arrange(host, panels) {
  const columns = Math.min(Math.ceil(Math.sqrt(panels.length)), 5) || 1, rows = Math.ceil(panels.length / columns) || 1;
  host.style.setProperty("--columns", columns);
  host.style.setProperty("--shape", 1.05 * (aspectOf(panels[0]) ?? 1.5) * columns / rows);
}
