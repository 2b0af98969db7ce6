// A graph's stays in its states, for the timeline and the graph panel.

const known = new Map();

/** Each has the `time` of its first sample. A state or transition is an index, or null. */
export function visitsOf({ arrivals }, times) {
  if (!known.has(arrivals)) {
    const visits = [];
    times.forEach((time, sample) => {
      const row = [0, 1, 2, 3].map((column) => arrivals.at(sample, column));
      if (row.every((value, column) => value === arrivals.at(sample - 1, column)) && sample) return;
      const [state, from, transition] = row.map((index) => index < 0 ? null : index);
      visits.push({ time, state, from, transition, since: row[3] });
    });
    known.set(arrivals, visits);
  }
  return known.get(arrivals);
}
