// The timeline, and the plots of fields over time.

/** Clears a canvas, and gives what is needed to draw on it with time running across. */
function beginChart(canvas) {
  const {clientWidth: width, clientHeight: height} = canvas;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);
  const style = getComputedStyle(canvas);
  const colour = name => style.getPropertyValue(`--${name}`);
  const xOf = time => (time - data.first) / Math.max(data.last - data.first, 1) * (width - 3);
  const fill = (name, x, y, across, down) => {
    pen.fillStyle = colour(name);
    pen.fillRect(x, y, across, down);
  };
  return {pen, width, height, colour, xOf, fill};
}

const BAR_WIDTH = 3;
let timelineDrawnFor;

/** How busy each moment is, where the recordings differ, the marks, and the matches of a search. */
function drawTimeline() {
  const canvas = byId('activity');
  const search = searchFor(view);
  const look = `${canvas.clientWidth} ${getComputedStyle(canvas).color}`;
  if (timelineDrawnFor?.search === search && timelineDrawnFor.look === look) return;
  timelineDrawnFor = {search, look};

  const {width, height, xOf, fill} = beginChart(canvas);
  const barOf = time => Math.floor(xOf(time) / BAR_WIDTH);
  const counts = new Uint32Array(Math.ceil(width / BAR_WIDTH) + 1);
  for (const {timeline} of sides) for (const time of timeline.lines.times) counts[barOf(time)]++;
  // The few busiest bars, such as the frame that sets a match up, would flatten all the others.
  const busy = counts.filter(count => count > 0).sort();
  const full = busy[Math.floor(0.95 * (busy.length - 1))];

  for (const [first, last] of data.differing) fill('bad-fill', xOf(first), 0, xOf(last) - xOf(first) + BAR_WIDTH, height);
  counts.forEach((count, bar) => count && fill('busy', bar * BAR_WIDTH, height, BAR_WIDTH - 1, -2 - Math.min(1, count / full) * (height - 16)));
  for (const {timeline: {lines}} of sides) {
    lines.kinds.forEach((kind, line) => kind === LINE.mark && fill('ink', xOf(lines.times[line]), 12, 2, height));
  }
  if (firstDifference !== undefined) fill('bad', xOf(firstDifference), 0, BAR_WIDTH, height);
  if (!isFiltered(view)) return;
  for (const bar of new Set(search.entries.map(entry => barOf(entry.time)))) fill('match', bar * BAR_WIDTH, 0, BAR_WIDTH, 11);
}

/** A field's values on one side, as (time, number) in order of time. The number is NaN while it is not known. */
function seriesOf(field, side) {
  const place = field.place(side);
  if (!place) return [];
  const timesOf = history => history.filter((_, index) => index % 3 === 0);
  const gaps = [...timesOf(side.timeline.pageTables.get('summary').rows[0].history(0)), ...side.lost.flat().map(time => time + 1)];
  const times = [...timesOf(place.row.history(place.column)), ...place.row.lives, ...gaps, side.last].sort((a, b) => a - b);
  const isGap = time => gaps.length > 1 ? !side.knowsState(time) : !side.holds(time);
  return times.map(time => [time, isGap(time) ? NaN : numberOf(field.cell(side, time)?.value)]);
}

/** By a field's id: the field, each side's series, and their least and greatest values. */
const plots = new Map();

function plotOf(id) {
  if (!plots.has(id)) {
    const field = fieldWithId(id);
    const series = sides.map(side => seriesOf(field, side));
    const numbers = series.flat().map(([, number]) => number).filter(number => !isNaN(number));
    const [least, most] = [Math.min, Math.max].map(pick => numbers.reduce((a, b) => pick(a, b), numbers[0]));
    const canvas = element('canvas', '');
    canvas.onclick = event => go({time: data.first + Math.round(event.offsetX / canvas.clientWidth * (data.last - data.first))});
    plots.set(id, {field, series, least, most, canvas});
  }
  return plots.get(id);
}

function togglePlot(id) {
  go({plots: view.plots.includes(id) ? view.plots.filter(each => each !== id) : [...view.plots, id]});
}

/** B is drawn thinner and over A, so both can be seen where they agree. */
function strokePlot({series, least, most, canvas}) {
  const {pen, height, colour, xOf} = beginChart(canvas);
  const yOf = number => (most === least ? height / 2 : height - 4 - (number - least) / (most - least) * (height - 8));
  series.forEach((points, index) => {
    pen.beginPath();
    let before = NaN;
    for (const [time, number] of points) {
      if (!isNaN(before)) pen.lineTo(xOf(time), yOf(before));
      if (!isNaN(number)) pen[isNaN(before) ? 'moveTo' : 'lineTo'](xOf(time), yOf(number));
      before = number;
    }
    Object.assign(pen, {strokeStyle: colour(`side-${index}`), lineWidth: series.length - index + 0.4, lineJoin: 'bevel'}).stroke();
  });
}

function drawPlots() {
  byId('plots').hidden = view.plots.length === 0;
  refill(byId('plots'), view.plots.map(id => {
    const {field, least, most, canvas} = plotOf(id);
    const cursor = element('div', 'cursor');
    cursor.style.left = `calc((100% - 3px) * ${(view.time - data.first) / Math.max(data.last - data.first, 1)})`;
    return element('div', 'plot',
        element('div', 'bar', element('h2', 'path', field.path(view.time)),
            sides.map((side, index) => element('b', `side-${index}`,
                `${side.letter} ${side.knowsState(view.time) ? field.cell(side, view.time)?.value ?? 'none' : 'not known'}`.trim())),
            element('span', 'quiet range', least === undefined ? 'never a number' : `from ${least} to ${most}`),
            button('link', `close ${id}`, () => togglePlot(id), 'close')),
        element('div', 'chart', canvas, cursor));
  }));
  for (const plot of view.plots.map(plotOf)) {
    const look = `${plot.canvas.clientWidth} ${getComputedStyle(plot.canvas).color}`;
    if (plot.look !== look) strokePlot(Object.assign(plot, {look}));
  }
}
