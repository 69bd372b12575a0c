// The recordings on the page, and what is known of them as a whole.

const inNaturalOrder = new Intl.Collator('en', {numeric: true}).compare;
const timeName = time => (time === 0 ? 'the start' : `frame ${time - 1}`);
const counted = (count, one, many = `${one}s`) => `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
const wordsOf = text => (text ? text.split(' ') : []);

/** One recording. */
class Side {
  constructor(facts, encoded, letter) {
    Object.assign(this, facts, {letter, timeline: new Timeline(encoded)});
    const byName = table => new Map(this.rows(table, 0, Infinity).map(definition => [definition.name, definition]));
    this.items = byName('items');
    this.containers = byName('containers');
  }

  get title() { return this.letter ? `${this.letter}: ${this.name}` : this.name; }

  /** The values of one parent's rows in one of the tables that are not state. */
  rows(table, parent, time) { return this.timeline.pageTables.get(table)?.childrenAt(parent, time) ?? []; }

  row(table, parent, child, time) { return this.timeline.pageTables.get(table)?.find(parent, child)?.values(time); }

  holds(time) {
    return this.first <= time && time <= this.last && !this.lost.some(([first, end]) => first < time && time <= end);
  }

  knowsState(time) { return this.holds(time) && this.row('summary', 0, 0, time)?.unknown === ''; }
}

const data = JSON.parse(document.getElementById('data').textContent);
const sides = data.sides.map((facts, index) =>
  new Side(facts, document.querySelectorAll('.timeline')[index].textContent, data.sides.length === 2 ? 'AB'[index] : ''));

const otherSide = side => sides.find(other => other !== side);
const hashesDiffer = time => sides.length === 2 && sides.every(side => side.holds(time)) &&
    sides[0].timeline.hashAt(time) !== sides[1].timeline.hashAt(time);
/** Of the whole recordings, which the page may show only a part of. */
const firstDifference = data.differing[0]?.[0];
const isOnPage = time => data.first <= time && time <= data.last;

/** Every actor that the page ever draws, by id. Several may have one name. */
const actors = new Map();
for (const side of sides) {
  for (const row of side.timeline.pageTables.get('actors')?.rows ?? []) {
    const name = side.timeline.string(row.history(0)[1]);
    if (!actors.has(row.child)) actors.set(row.child, {id: row.child, name, row, born: row.lives[0]});
  }
}
const actorsByName = new Map();
for (const actor of actors.values()) actorsByName.set(actor.name, [...actorsByName.get(actor.name) ?? [], actor]);
const actorName = id => actors.get(id)?.name ?? `actor${id}`;

/** The actor that a name means at some time: the one that exists, or else the last before, or else the first. */
function actorNamed(name, time) {
  const all = actorsByName.get(name) ?? [];
  return all.findLast(actor => actor.row.existsAt(time)) ?? all.findLast(actor => actor.born <= time) ?? all[0];
}

function clockAt(time) {
  const hundredths = Math.round(100 * time * data.rate.seconds / Math.max(data.rate.frames, 1));
  return `${Math.floor(hundredths / 6000)}:${(hundredths % 6000 / 100).toFixed(2).padStart(5, '0')}`;
}
