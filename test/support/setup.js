import fc from 'fast-check';

fc.configureGlobal({ seed: 20260126, numRuns: 200 });
