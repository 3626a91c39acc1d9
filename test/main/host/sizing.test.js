import { expect, onTestFinished, test, vi } from 'vitest';
import { Sizing } from '../../../src/main/host/sizing';
import { Clock } from '../../../src/main/wire/clock';

/** The faults named after a View has reported a height that swings, once in each gap. */
function faultsAfter(gaps) {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const faults = [];
  const frame = { heightFor: (height) => height, apply() {}, fault: ({ kind }) => faults.push(kind) };
  const sizing = new Sizing(frame, new Clock());
  gaps.forEach((gap, index) => {
    vi.advanceTimersByTime(gap);
    sizing.report(200 + (index % 2) * 10);
  });
  return faults;
}

const steady = (count) => Array(count).fill(50);

test('a View that never stops resizing is named, once', () => expect(faultsAfter(steady(400))).toEqual(['restless']));

test('animations with pauses between them are not', () =>
  expect(faultsAfter([...steady(100), 1500, ...steady(100), 1500, ...steady(100)])).toEqual([]));
