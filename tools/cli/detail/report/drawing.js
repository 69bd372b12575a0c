/** Every element is made here. Strings become text nodes, so nothing from a recording is ever read as markup. */
function element(tag, classes, ...children) {
  const node = document.createElement(tag);
  node.className = [classes].flat().filter(name => name && name !== '-').join(' ');
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

const inNaturalOrder = new Intl.Collator('en', {numeric: true}).compare;

/** One actor's hands, belt, containers and dealings, from the cells that actor_walk.cpp writes. */
class ActorDrawing {
  /** Whatever is not the same in `otherCells`, if there are any, is marked. */
  constructor(cells, otherCells) {
    this.cells = cells;
    this.otherCells = otherCells;
  }

  differs(column) {
    return this.otherCells && this.otherCells.get(column) !== this.cells.get(column) && 'differs';
  }

  /** The names and the words of the cells of one kind. */
  all(kind) {
    return [...this.cells.keys()].filter(column => column.startsWith(`${kind} `)).sort(inNaturalOrder)
        .map(column => [column.slice(kind.length + 1), this.cells.get(column).split(' ')]);
  }

  stack(id) {
    if (!this.cells.has(`stack ${id}`)) return undefined;
    const [item, count, , , , , , state] = this.cells.get(`stack ${id}`).split(' ');
    const node = element('div', ['stack', state, this.differs(`stack ${id}`)],
        element('span', '', item, count !== '1' && element('b', '', ` ×${count}`)),
        state !== '-' && element('small', '', state));
    node.title = `${item} ×${count} (@${id})`;
    return node;
  }

  socket(caption, classes, id) {
    const label = element('div', 'caption', caption);
    label.title = caption;
    return element('div', 'cell', element('div', ['socket', ...classes], this.stack(id)), label);
  }

  group(kind, title, body) {
    return body.length !== 0 && element('div', kind, element('h3', '', title), element('div', 'cells scroll', body));
  }

  container(name, [layout, width, height, active, ...slotNames]) {
    const stacks = this.all('stack').filter(([, words]) => words[2] === name)
        .map(([id, [, , , x, y, w, h]]) => ({id, x: +x, y: +y, w, h}));
    const [plain, holder] = name.split('@');
    const title = holder ? `${plain} in ${this.cells.get(`stack ${holder}`)?.split(' ')[0]} @${holder}` : name;
    if (layout === 'grid') {
      const grid = element('div', 'grid');
      grid.style.gridTemplate = `repeat(${+height}, var(--square)) / repeat(${+width}, var(--square))`;
      for (const {id, x, y, w, h} of stacks) {
        grid.appendChild(this.stack(id)).style.gridArea = `${y + 1} / ${x + 1} / span ${+h} / span ${+w}`;
      }
      return this.group('container', `${title} (${width} × ${height})`, [grid]);
    }
    const held = new Map(stacks.map(({id, x}) => [x, id]));
    const shown = layout === 'list' ? Math.min(width, Math.max(6, +active + 1 || 0, ...stacks.map(({x}) => x + 1))) : +width;
    const sockets = Array.from({length: shown}, (_, x) => this.socket(slotNames[x] ?? `${x}`,
        `${x}` === active ? ['active', this.differs(`container ${name}`)] : [], held.get(x)));
    return this.group('container', layout === 'list' ? `${title} (${stacks.length} of ${width})` : title, sockets);
  }

  draw() {
    const hands = this.all('place').map(([name, [id]]) => this.socket(name, [this.differs(`place ${name}`)], id));
    const belt = this.all('slot').map(([index, [id, lit, driver, filter]]) =>
      this.socket(`${index} ${filter.split('.').at(-1)}`, [lit, driver, this.differs(`slot ${index}`)], id));
    const dealings = this.all('dealing')
        .map(([name, words]) => element('div', ['dealing', this.differs(`dealing ${name}`)], words.join(' ')));
    return element('div', 'holdings', this.group('hands', 'in hand', hands), this.group('belt', 'belt', belt),
        this.all('container').map(([name, words]) => this.container(name, words)), dealings);
  }
}
