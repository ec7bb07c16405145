// Re-sums the embedded stack tree of one metric, for all threads or for one.

/**
 * @typedef {object} StackTree node 0 is the empty stack, and parents come before their children
 * @property {number[]} parent
 * @property {number[]} function
 * @property {{node: number[], thread: number[], value: number[]}} weights
 *
 * @typedef {object} Branch a box of a flame graph
 * @property {number} function
 * @property {number} total
 * @property {() => Branch[]} children the heaviest first
 *
 * @typedef {{node: number, weight: number}} Trail a place in the tree, and the weight that it carries
 */

/** The function indexes that every profile reserves. */
export const ALL_FUNCTION = 0;
export const OTHER_FUNCTION = 1;

export class StackSums {
  /**
   * @param {StackTree} tree
   * @param {number | null} thread
   */
  constructor(tree, thread) {
    this.tree = tree;
    this.self = new Float64Array(tree.parent.length);
    tree.weights.node.forEach((node, row) => {
      if (thread === null || tree.weights.thread[row] === thread)
        this.self[node] += tree.weights.value[row];
    });
    this.total = this.self.slice();
    /** @type {number[][]} */
    this.children = tree.parent.map(() => []);
    for (let node = tree.parent.length - 1; node > 0; node--) {
      this.total[tree.parent[node]] += this.total[node];
      if (this.total[node] || this.self[node] || this.children[node].length) {
        this.children[tree.parent[node]].push(node);
      }
    }
  }

  /**
   * The nodes that have a key which none of their ancestors has: so recursion counts once.
   * @param {(node: number) => number | null} keyOf
   * @returns {number[]}
   */
  outermost(keyOf) {
    const found = [];
    const open = new Set();
    const pending = [...this.children[0]];
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      if (next < 0) {
        open.delete(keyOf(-next));
        continue;
      }
      const key = keyOf(next);
      if (key !== null && !open.has(key)) {
        found.push(next);
        open.add(key);
        pending.push(-next);
      }
      for (const child of this.children[next]) pending.push(child);
    }
    return found;
  }

  /**
   * @param {(node: number) => number | null} keyOf
   * @returns {Map<number, number>} the weight of the stacks that have each key
   */
  totalsBy(keyOf) {
    const totals = new Map();
    for (const node of this.outermost(keyOf)) {
      totals.set(keyOf(node), (totals.get(keyOf(node)) ?? 0) + this.total[node]);
    }
    return totals;
  }

  /** @returns {{function: number, self: number, total: number}[]} */
  functions() {
    const self = new Map();
    this.tree.function.forEach((index, node) =>
      self.set(index, (self.get(index) ?? 0) + this.self[node]),
    );
    const totals = this.totalsBy((node) => this.tree.function[node]);
    return [...totals].map(([index, total]) => ({ function: index, self: self.get(index), total }));
  }

  /**
   * @param {number} callee
   * @returns {Map<number, number>}
   */
  callers(callee) {
    const { parent, function: functionOf } = this.tree;
    return this.totalsBy((node) =>
      functionOf[node] === callee && parent[node] ? functionOf[parent[node]] : null,
    );
  }

  /**
   * @param {number} caller
   * @returns {Map<number, number>}
   */
  callees(caller) {
    const { parent, function: functionOf } = this.tree;
    return this.totalsBy((node) => (functionOf[parent[node]] === caller ? functionOf[node] : null));
  }

  /**
   * @param {(index: number) => boolean} isWanted
   * @returns {number} the weight of the stacks that have such a function
   */
  weightThrough(isWanted) {
    return this.totalsBy((node) => (isWanted(this.tree.function[node]) ? 0 : null)).get(0) ?? 0;
  }

  /** @returns {Branch} */
  topDown() {
    return this.branch(ALL_FUNCTION, [this.trail(0)], this.towardCallees);
  }

  /** @returns {Branch} */
  inverted() {
    const ends = [...this.self]
      .map((weight, node) => ({ node, weight }))
      .filter((end) => end.node && end.weight);
    const children = this.group(ends, this.towardCallers);
    return { function: ALL_FUNCTION, total: this.total[0], children: () => children };
  }

  /**
   * @param {number} index of a function
   * @returns {{callers: Branch, callees: Branch}}
   */
  sandwich(index) {
    const calls = this.outermost((node) => (this.tree.function[node] === index ? 0 : null));
    const trails = calls.map((node) => this.trail(node));
    return {
      callers: this.branch(index, trails, this.towardCallers),
      callees: this.branch(index, trails, this.towardCallees),
    };
  }

  /** @type {(node: number) => Trail} */
  trail = (node) => ({ node, weight: this.total[node] });
  /** @type {(from: Trail) => Trail[]} */
  towardCallees = ({ node }) => this.children[node].map(this.trail);
  /** @type {(from: Trail) => Trail[]} */
  towardCallers = ({ node, weight }) =>
    this.tree.parent[node] ? [{ node: this.tree.parent[node], weight }] : [];

  /**
   * Children are summed when first asked for: most of an inverted tree is too thin to be drawn.
   * @param {number} index
   * @param {Trail[]} trails
   * @param {(from: Trail) => Trail[]} step
   * @returns {Branch}
   */
  branch(index, trails, step) {
    /** @type {Branch[] | undefined} */
    let children;
    return {
      function: index,
      total: trails.reduce((sum, trail) => sum + trail.weight, 0),
      children: () => (children ??= this.group(trails.flatMap(step), step)),
    };
  }

  /**
   * @param {Trail[]} trails
   * @param {(from: Trail) => Trail[]} step
   * @returns {Branch[]}
   */
  group(trails, step) {
    /** @type {Map<number, Trail[]>} */
    const groups = new Map();
    for (const trail of trails) {
      const index = this.tree.function[trail.node];
      if (!groups.get(index)?.push(trail)) groups.set(index, [trail]);
    }
    const branches = [...groups].map(([index, members]) => this.branch(index, members, step));
    return branches.sort((a, b) => b.total - a.total || a.function - b.function);
  }
}
