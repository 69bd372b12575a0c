/** One actor's hands, belt, containers, trades and what is open to it, from the tables of actor_tables.cpp. */
class ActorDrawing {
  /** Whatever is not the same on the `other` side, if there is one, is marked. */
  constructor(side, other, actor, time) {
    Object.assign(this, {side, other, actor, time});
    this.stacks = new Map(this.rows('stacks').map(stack => [stack.id, stack]));
  }

  rows(table) { return this.side.rows(table, this.actor, this.time); }

  of(actor) { return new ActorDrawing(this.side, this.other, actor, this.time); }

  differs(table, row) {
    return this.other && JSON.stringify(this.other.row(table, this.actor, row.id, this.time)) !== JSON.stringify(row) && 'differs';
  }

  /** `where` tells this drawing of the stack from others. */
  stack(id, where, count) {
    const stack = this.stacks.get(+id);
    if (!stack) return undefined;
    count ??= stack.count;
    const holds = this.side.items.get(stack.item)?.containers;
    const node = button(['stack', stack.state, holds && 'holder', `@${id}` === `@${view.stack.replace('@', '')}` && 'followed', this.differs('stacks', stack)],
        `${this.side.letter} ${where} ${id}`, () => followStack(id),
        element('span', 'item', stack.item), count !== '1' && element('b', '', ` ×${count}`));
    const words = `${stack.item} ×${count} (@${id})${stack.state && `, ${stack.state}`}`;
    node.setAttribute('aria-label', words);
    return titled(node, words);
  }

  socket(caption, classes, stack) {
    return element('div', 'cell', element('div', ['socket', classes], stack), titled(element('div', 'caption', caption), caption));
  }

  group(kind, title, body) {
    return body.length !== 0 && element('div', kind, element('h3', '', title), element('div', 'cells', body));
  }

  grid({width, height}, stacks) {
    const grid = element('div', 'grid');
    grid.style.setProperty('--columns', +width);
    grid.style.setProperty('--rows', +height);
    for (const {id, item, x, y, rotated} of stacks) {
      const {width: across = 1, height: down = 1} = this.side.items.get(item) ?? {};
      const [columns, rows] = rotated ? [down, across] : [across, down];
      grid.appendChild(this.stack(id, 'grid')).style.gridArea = `${+y + 1} / ${+x + 1} / span ${+rows} / span ${+columns}`;
    }
    return [grid];
  }

  /** Of a list, only as far as its last stack. */
  sockets({name, layout, width, slots}, stacks, holder) {
    const active = !holder && this.rows('active_slots').find(row => row.container === name);
    const held = new Map(stacks.map(({id, x}) => [+x, id]));
    const used = Math.max(0, active ? +active.x : 0, ...held.keys()) + 1;
    const names = wordsOf(slots);
    return Array.from({length: layout === 'list' ? Math.min(width, used) : +width}, (_, x) => this.socket(names[x] ?? `${x}`,
        active && +active.x === x && ['active', this.differs('active_slots', active)], this.stack(held.get(x), 'slot')));
  }

  /** A container, and inside its frame the containers of the bags that lie in it. */
  container(name, holder, depth = 0) {
    const spec = this.side.containers.get(name);
    if (!spec || depth > 16) return undefined;
    const stacks = [...this.stacks.values()].filter(stack => stack.container === name && +stack.holder === (holder?.id ?? 0));
    const size = {grid: `${spec.width} × ${spec.height}`, list: `${stacks.length} of ${spec.width}`}[spec.layout];
    const access = !holder && {nearby: 'open to anyone near', opened: 'shut until opened', game: 'shut to players'}[spec.access];
    const notes = present([size, access]).join(', ');
    const title = `${name}${holder ? ` in ${holder.item} @${holder.id}` : ''}${notes && ` (${notes})`}`;
    const node = this.group(['container', holder && 'held'], title,
        spec.layout === 'grid' ? this.grid(spec, stacks) : this.sockets(spec, stacks, holder));
    const inner = stacks.flatMap(stack => wordsOf(this.side.items.get(stack.item)?.containers).map(each => this.container(each, stack, depth + 1)));
    if (node && inner.length) node.append(element('div', 'holdings', inner));
    return node;
  }

  actorLink(id, where) { return button('link', `${this.side.letter} ${where} ${id}`, () => go({actor: id}), actorName(id)); }

  /** What this actor offers to another. */
  offer(partner) {
    const trade = this.side.row('trades', this.actor, partner, this.time);
    if (!trade) return undefined;
    const offered = wordsOf(trade.offers).map(offer => offer.split('*'));
    return element('div', ['offer', this.differs('trades', trade)],
        element('h3', '', `${actorName(this.actor)} gives`, trade.accepted && element('span', 'accepted', ', and has accepted')),
        element('div', 'cells', offered.length === 0 ? element('span', 'quiet', 'nothing') :
            offered.map(([id, count]) => this.socket(`@${id}`, [], this.stack(id, 'offer', count)))));
  }

  trade({id, revision}) {
    return element('div', 'dealing trade', element('h3', '', 'trade with ', this.actorLink(id, 'trade'), `, revision ${revision}`),
        element('div', 'holdings', this.offer(id), this.of(id).offer(this.actor)));
  }

  opening(row) {
    const owner = this.of(row.id);
    return row.containers && element('div', ['dealing opening', this.differs('openings', row)],
        element('h3', '', 'has open, of ', this.actorLink(row.id, 'opening')),
        element('div', 'holdings', wordsOf(row.containers).map(name => owner.container(name))));
  }

  draw() {
    const about = this.side.row('actors', 0, this.actor, this.time);
    if (!about) return element('p', 'quiet', `${actorName(this.actor)} does not exist at this frame.`);
    const slots = this.rows('belts');
    const places = this.rows('hands');
    const hands = slots.length === 0 && places.every(row => row.stack === '0') ? [] :
        places.map(row => this.socket(row.place, this.differs('hands', row), this.stack(row.stack, row.place)));
    const belt = slots.map(row => this.socket(`${row.id} ${row.filter.split('.').at(-1)}`,
        [row.lit && 'lit', row.driver && 'driver', this.differs('belts', row)], this.stack(row.stack, 'belt')));
    return [
      element('p', 'about', element('b', '', about.name), ` ${about.kind}, ${about.player === 'nobody' ? 'no player' : `player ${about.player}`}`),
      about.shop && element('p', 'shop quiet', about.shop),
      element('div', 'holdings', this.group('hands', 'in hand', hands), this.group('belt', 'belt', belt),
          wordsOf(about.containers).map(name => this.container(name)),
          this.rows('trades').map(row => this.trade(row)), this.rows('openings').map(row => this.opening(row))),
    ];
  }
}
