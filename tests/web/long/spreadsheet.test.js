// The page's CSV files, with names that look like formulas, in a real spreadsheet.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { download, goTo, pageTests, uploadChanged } from '../fixture.js';

const HOSTILE = [
  '=1+2',
  '+SUM(1,2)',
  '-2+3',
  '@SUM(1)',
  '=CONCAT("a","b")',
  'a;=3+4;b',
  'b",=5+6,"',
  '＝7+8',
];

/** Each text as LibreOffice's flat XML, read with that separator and with formulas evaluated. */
async function openInCalc(texts, separator) {
  const folder = await mkdtemp(join(tmpdir(), 'locinet-calc-'));
  try {
    const names = texts.map((_, index) => `${index}.csv`);
    await Promise.all(names.map((name, index) => writeFile(join(folder, name), texts[index])));
    const filter = `--infilter=CSV:${separator.charCodeAt(0)},34,76,1,,1033,false,true,false,false,false,0,true`;
    const flags = [`-env:UserInstallation=file://${folder}/profile`, '--headless', filter];
    execFileSync('soffice', [...flags, '--convert-to', 'fods', ...names], {
      cwd: folder,
      stdio: 'pipe',
    });
    return await Promise.all(
      names.map((name) => readFile(join(folder, name.replace('csv', 'fods')), 'utf8')),
    );
  } finally {
    await rm(folder, { recursive: true });
  }
}

function textCells(sheet) {
  const cells = sheet.matchAll(/office:value-type="string"[^>]*>\s*<text:p>([^<]*)</g);
  return [...cells].map(([, text]) => text.replaceAll('&apos;', '').replaceAll('&quot;', '"'));
}

pageTests('a spreadsheet', (test) => {
  test('takes no name in a download for a formula', async ({ page, open, user }) => {
    const members = ['0028', '0038', '0049', '0081', '0120', '0160', '0168', '0235'];
    const rename = (text) =>
      members.reduce(
        (all, id, m) =>
          all.replace(new RegExp(`^(EXG${id}\t)[^\t]*`, 'm'), (_, start) => start + HOSTILE[m]),
        text,
      );
    const edges = members.map((id) => `EXG0350\tEXG${id}\n`).join('');
    const inputs = {
      genes: await uploadChanged(user, 'genes', 'genes.tsv', rename),
      network: (await user.upload('star', 'network', 'star.tsv', edges)).id,
    };
    const { id } = await user.runExample('scan', {
      inputs,
      parameters: { traits: ['growth'], permutations: 0 },
    });
    await open(`jobs/${id}?view=table`);
    const fromServer = (await download(page, /^CSV/)).text;
    await goTo(page, `jobs/${id}?view=table&row=EXG0350`);
    const fromPage = (await download(page, /download growth DIMI8 genes/)).text;

    for (const separator of ',;') {
      const unguarded = `a${separator}=1+2\n`;
      const [control, ...sheets] = await openInCalc([unguarded, fromServer, fromPage], separator);
      assert.match(control, /table:formula=/);
      for (const sheet of sheets) {
        assert.doesNotMatch(sheet, /table:formula=/);
        const lost = HOSTILE.filter((name) => !textCells(sheet).includes(name));
        if (separator === ',') assert.deepEqual(lost, []);
      }
    }
  });
});
