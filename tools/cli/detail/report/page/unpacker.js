'use strict';

/** A list of 32-bit numbers that grows. An hour's match has millions. */
class NumberList {
  items = new Int32Array(1024);
  length = 0;

  push(number) {
    if (this.length === this.items.length) {
      const larger = new Int32Array(2 * this.length);
      larger.set(this.items);
      this.items = larger;
    }
    this.items[this.length++] = number;
  }
}

function bytesOfBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

const within = (outer, inner) => (Math.imul(outer ^ (outer >>> 15), 0x9E3779B1) + inner) | 0;
const WORD_CONTEXT = 1;
const LETTER_CONTEXT = 2;
const FIRST_RECENT_CASE = 33;
const LEAST_RECENT_NUMBER = 16;

/**
 * Reads what packer.cpp wrote; packer.hpp says how it works. A text is kept as its pattern and its numbers, and is
 * known by their place in `texts`, until it is shown.
 */
class Unpacker {
  /** The coder's low and high bounds, and the bytes between them. */
  range = Int32Array.of(0, -1, 0);
  lasts = new Uint32Array(1 << 13);
  caseOdds = new Int16Array(64 << 13);
  digitOdds = new Int16Array(1 << 18);
  recent = new Uint32Array(16);
  words = [undefined, undefined];
  patterns = [undefined];
  texts = new NumberList();

  constructor(bytes) {
    this.bytes = bytes;
    this.range[2] = new DataView(bytes.buffer).getUint32(0);
    this.at = 4;
  }

  /** Reads bits down a binary tree whose node n has its odds at `start + n`, and gives the node that they lead to. */
  descend(odds, start, levels) {
    const {range} = this;
    const mask = odds.length - 1;
    let low = range[0];
    let high = range[1];
    let code = range[2];
    let node = 1;
    for (; levels > 0; levels--) {
      const index = (start + node) & mask;
      const old = odds[index];
      const middle = (low + Math.imul((high - low) >>> 12, (old + 32768) >> 4)) | 0;
      const bit = +(code >>> 0 <= middle >>> 0);
      high ^= (high ^ middle) & -bit;
      low ^= (low ^ (middle + 1)) & (bit - 1);
      odds[index] = old + (((-bit & 65519) - 32752 - old) >> 4);
      node = node << 1 | bit;
      for (; (low ^ high) >>> 24 === 0; low <<= 8, high = high << 8 | 255) {
        if (this.at >= this.bytes.length) throw new Error('The data is cut short.');
        code = code << 8 | this.bytes[this.at++];
      }
    }
    range[0] = low;
    range[1] = high;
    range[2] = code;
    return node >>> 0;
  }

  choice(context) { return this.value(context, false); }

  number(context) { return this.value(context, true); }

  value(context, mayBeRecent) {
    const model = within(context, 0) >>> 19;
    if (this.descend(this.caseOdds, 64 * model - 1, 1) & 1) return this.lasts[model];
    const which = this.descend(this.caseOdds, 64 * model, 6) - 64;
    let value = 0;
    let place = this.recent.length - 1;
    if (which >= FIRST_RECENT_CASE) {
      place = which - FIRST_RECENT_CASE;
      value = this.recent[place];
    } else if (which !== 0) {
      value = this.descend(this.digitOdds, within(within(context, which), 0) >>> 14, which - 1);
    }
    if (mayBeRecent && value >= LEAST_RECENT_NUMBER) {
      for (; place > 0; place--) this.recent[place] = this.recent[place - 1];
      this.recent[0] = value;
    }
    return this.lasts[model] = value;
  }

  /** Reads a text, and gives its place. */
  text(context) {
    const index = this.choice(context) || this.readPattern();
    const place = this.texts.length;
    this.texts.push(index);
    const {numbers} = this.patterns[index];
    for (let i = 0; i < numbers.length; i++) this.texts.push(this.number(within(context, numbers[i])));
    return place;
  }

  readPattern() {
    const words = [];
    const numbers = [];
    for (let word = 0; (word = this.choice(within(WORD_CONTEXT, word))) !== 0;) {
      if (word === 1) word = this.words.push(this.readWord()) - 1;
      words.push(this.words[word]);
      const count = this.words[word].split('1').length - 1;
      for (let i = 0; i < count; i++) numbers.push(i < 4 ? word * 4 + i : 0);
    }
    return this.patterns.push({text: words.join(' '), pieces: undefined, numbers}) - 1;
  }

  readWord() {
    const letters = new Uint8Array(this.choice(LETTER_CONTEXT));
    for (let i = 0; i < letters.length; i++) letters[i] = this.choice(within(LETTER_CONTEXT, i && letters[i - 1]));
    return new TextDecoder('utf-8', {ignoreBOM: true}).decode(letters);
  }

  patternAt(place) { return this.patterns[this.texts.items[place]]; }

  hasNumber(place, number) {
    for (let i = this.patternAt(place).numbers.length; i > 0; i--) if (this.texts.items[place + i] === number) return true;
    return false;
  }

  stringAt(place) {
    const pattern = this.patternAt(place);
    const pieces = pattern.pieces ??= pattern.text.split('1');
    let text = pieces[0];
    for (let i = 1; i < pieces.length; i++) text += this.texts.items[place + i] + pieces[i];
    return text;
  }
}
