import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { junitOf } from '../../../src/main/cli/junit';
import { PictureFolder } from '../../../src/main/cli/picture-folder';
import { withoutSecrets } from '../../../src/main/cli/report';
import { judge } from '../../../src/shared/comparison';
import { scratchFolder } from '../../support/system.js';

test('tools whose names make the same file name each keep their picture', () => {
  const folder = new PictureFolder(scratchFolder());
  const tools = ['a/b', 'a_b', 'A_B', 'a/b'];
  const paths = tools.map((tool) => folder.save(`${tool}-spec`, tool, Buffer.from(tool)));
  expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual(tools);
  expect(paths.map((path) => basename(path, '.png'))).toEqual(['a_b-spec', 'a_b-spec-2', 'A_B-spec-3', 'a_b-spec']);
});

test('JUnit holds no secret that a finding quotes', () => {
  const findings = [{ severity: 'error', code: 'script/exception', message: 'Bad key a<b&secret', fix: '' }];
  const report = { findings: [], views: [{ tool: 't', profile: 'spec', findings }] };
  expect(junitOf(withoutSecrets(report, ['a<b&secret']), 'server', false)).toContain('message="Bad key [redacted]"');
});

test('a cell that shows an error result says so', () => {
  const isError = { severity: 'warning', code: 'result/is-error', message: 't returned an error', fix: '' };
  expect(judge([isError], undefined)).toEqual({ fate: 'works', reasons: [isError] });
});
