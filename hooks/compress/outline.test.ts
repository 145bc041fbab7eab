import { expect, test } from 'vitest';
import { outline } from './outline.ts';

test.each([
  [
    'a.ts',
    'export class A {\n  async load(\n    id: string,\n  ): Promise<void> {\n    if (id) {\n      run(id);\n    }\n  }\n}\n/*\nfunction no() {}\n*/\nconst f = (a) => {',
    ['1 export class A', '2   async load(id: string): Promise<void>', '13 const f = (a)'],
  ],
  ['a.ts', 'type $Id = string;\nclass A {\n\tfire = () => {', ['1 type $Id = string;', '2 class A', '3 \tfire = ()']],
  [
    'a.py',
    'class A:\n    def f(self):\n        """\n        def no():\n        """\n        return g(1)',
    ['1 class A', '2     def f(self)'],
  ],
  [
    'a.go',
    'type A struct {\n}\nfunc (a *A) F(x int) error {\n\tfor g(x) {',
    ['1 type A struct', '3 func (a *A) F(x int) error'],
  ],
  [
    'a.rs',
    'impl<T> A<T> {\n    pub(crate) fn f(&self) -> u8 {',
    ['1 impl<T> A<T>', '2     pub(crate) fn f(&self) -> u8'],
  ],
  ['a.c', 'static int *f(int a)\n{\n  while (a) {\n  g(a);', ['1 static int *f(int a)']],
  [
    'a.js',
    'exports.a = void 0;\nexports.a = a;\nA.prototype.b = function () {\n  x = {\n    c: require(d),\n  };\n};\nmodule.exports = {',
    ['2 exports.a = a;', '3 A.prototype.b = function ()', '8 module.exports ='],
  ],
  [
    'a.d.ts',
    'interface A {\n  read(size: number): string;\n}\nexport { A };\nclass B {\n  #own(a) {\n    if (a &&\n      b(a)) {',
    ['1 interface A', '2   read(size: number): string;', '4 export { A };', '5 class B', '6   #own(a)'],
  ],
  ['a.h', 'struct b;\nint f (int a,\n  int b);\nstruct b *g = 0;', ['2 int f (int a, int b);']],
  [
    'A.java',
    '  abstract int size();\n  int one() { return 1; }\n    return size();',
    ['1   abstract int size();', '2   int one() { return 1; }'],
  ],
  ['a.pm', '=head1 A\n\nmodule given by name\n\n=cut\nsub run {', ['6 sub run']],
  ['a.md', '# A\n```\n# no\n```\n## B', ['1 # A', '5 ## B']],
])('%s', (name, source, expected) => {
  expect(outline(source, name).map(({ line, text }) => `${line} ${text}`)).toEqual(expected);
});
