import { cuteFunctions } from '../../../cute/table.ts';
import type { Library } from '../compile/library.ts';
import { captureOf } from './cuda-graph.ts';
import { isRefused } from './cuda-launch.ts';
import { intrinsic } from './cuda-names.ts';
import { libraryMember, valueMember } from './member-types.ts';
import { fixedNames, libraryName, libraryNamespace, librarySyntax, strayName, strayNamespace } from './names.ts';
import { preludeName } from './prelude.ts';
import { readFromStream, writeToStream } from './stream.ts';
import { constructLibraryValue } from './types.ts';
import { storageField } from './number-members.ts';
import { memberOfValue } from './value-members.ts';

export const library: Library = {
  syntax: librarySyntax,
  name: libraryName,
  namespace: libraryNamespace,
  strayName,
  strayNamespace,
  headerName: preludeName,
  builtIn: (name) => cuteFunctions.get(name) ?? fixedNames().get(name) ?? intrinsic(name),
  memberOfType: libraryMember,
  memberOfValue,
  storageField,
  inheritedMember: valueMember,
  construct: constructLibraryValue,
  writeToStream,
  readFromStream,
  captureOf,
  isRefused,
};
