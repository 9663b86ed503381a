/** Programs that read and change files, with their PowerShell and cmd counterparts. */
import { RISKS } from "../risks.ts";
import { valuesOf } from "../shell/arguments.ts";
import {
  afterScript,
  all,
  allOrAny,
  anyFile,
  butFirst,
  butLast,
  destinations,
  first,
  last,
  option,
  type Paths,
  type Program,
} from "./program.ts";

const SEARCH = `-e -f -A -B -C -m -g -t -T --regexp --glob --type --include --exclude --exclude-dir --max-count --context`;
const POWERSHELL = "-Value -Encoding -ItemType -ErrorAction -Filter -Include -Exclude -TotalCount -Tail -Pattern";
/** cmd writes its options as `/s`. */
const named: Paths = (operands) => operands.filter((word) => !/^\/[a-z]$/i.test(word));
const found: Paths = (_, args) => {
  const roots = args.slice(
    0,
    args.findIndex((word) => word.startsWith("-")),
  );
  return (roots.length > 0 ? roots : ["."]).map((root) => `${root}/${valuesOf(args, "-name -iname")[0] ?? "*"}`);
};
/** `-d @file` and `-F name=@file` send a file. */
const uploads: Paths = (_, args) => [
  ...args.flatMap((word) => /^(?:-d|[\w-]+=)?[@<]([^\s;]+)/.exec(word)?.[1] ?? []),
  ...valuesOf(args, "-T --upload-file --post-file -InFile"),
];
const local =
  (pick: Paths): Paths =>
  (operands, args) =>
    pick(operands, args).filter((path) => !/^[^/]{2,}:/.test(path));
const moved = { delete: butLast, write: destinations };

export const FILE_PROGRAMS: readonly Program[] = [
  {
    names: `echo|printf|true|false|:|cd|pushd|popd|set|export|unset|local|exit|sleep|wait|trap|disown|clear|date|umask|read,
      break|continue|return|shift|declare|shopt|mktemp|uuidgen`,
    manner: "sure",
    examples: ["echo done", "cd src"],
  },
  {
    names: "write-host|write-output|set-location|start-sleep|out-null",
    manner: "sure",
    examples: ["Set-Location src"],
  },
  { names: "kill|pkill|killall|taskkill|stop-process", manner: "asks", examples: ["pkill -f server"] },
  {
    names: "head|tail|sort|uniq|cut|tr|nl|column|tac|rev|fold|paste|select-object|sort-object|out-string|format-table",
    valued: "-n -c -k -t -d -f -s -w -v -First -Last -Skip",
    read: (operands) => operands.filter((word) => /[./]/.test(word)),
    manner: "sure",
    examples: ["tail -n 20 notes.txt"],
  },
  { names: "xxd|od|hexdump|strings", valued: "-s -l -c -n -j -N -t -A", read: all, examples: ["xxd -s 64 a.bin"] },
  { names: "open", read: first, examples: ["open src/a.py 40"] },
  { names: "cat|bat|less|more|base64|zcat|comm|json.tool|js-yaml", read: all, examples: ["cat a.txt b.txt"] },
  { names: "get-content|gc|import-csv", valued: POWERSHELL, read: all, examples: ["Get-Content -Tail 5 a.txt"] },
  { names: "type", when: /[./]/, read: all, examples: ["type src\\a.ts"] },
  { names: "source|.", read: first, lane: "other", examples: [". ./settings.sh"] },
  { names: "diff|cmp", read: all, manner: "asks", examples: ["diff a b"] },
  {
    names: "grep|egrep|fgrep|zgrep|rg|ag|ack|findstr",
    valued: SEARCH,
    read: afterScript("-e -f --regexp"),
    manner: "asks",
    examples: ["rg -n -g '*.ts' token src"],
  },
  { names: "select-string|sls", valued: "-Pattern", read: afterScript("-Pattern"), examples: ["Select-String x a.ts"] },
  // Without an operator it is a project's own script, such as `bin/test`.
  {
    names: "test",
    when: / (?:-[defhnrswxzL]|-(?:eq|ne|[lg][te]|[no]t)|!|!?==?) /,
    lane: "look",
    manner: "asks",
    examples: ["test -f a"],
  },
  {
    names: "[|which|type|command|hash|where|whereis|ps|pgrep|pidof|lsof|test-path|get-command",
    lane: "look",
    manner: "asks",
    examples: ["command -v go"],
  },
  { names: "find", when: / -empty .*-delete\b/, examples: ["find . -type d -empty -delete"] },
  {
    names: "find",
    when: /^(?!.* -i?(?:name|path|regex) ).* -delete\b/,
    delete: found,
    risk: RISKS.deleteTree,
    examples: ["find data -type f -delete"],
  },
  { names: "find", when: / -delete\b/, delete: found, examples: ["find . -name '*.orig' -delete"] },
  {
    names: `ls|ll|dir|tree|find|fd|wc|stat|file|du|df|pwd|realpath|readlink|basename|dirname|dpkg|top|ss|netstat|env|printenv,
      id|whoami|uname|hostname|nproc|free|uptime|md5|md5sum|shasum|sha1sum|sha256sum|nm|readelf|objdump|ldd|man|dig|ping,
      get-childitem|gci|get-item|get-location|get-process|measure-object|journalctl|ffprobe|identify|seq,
      goto|scroll_up|scroll_down|search_dir|search_file|find_file`,
    lane: "look",
    examples: ["ls -la", "Get-ChildItem -Recurse"],
  },
  {
    names: "sed|perl|yq",
    when: / (?:-[nEpsrz0-9l]*i|--in-?place)/,
    valued: "-e -f -pe -ne --expression",
    edit: afterScript("-e -f -pe -ne --expression"),
    examples: ["sed -E -i '' s/a/b/ x.ts", "perl -0pi -e s/a/b/ x.ts"],
  },
  { names: "awk", when: / -i inplace/, valued: "-i -v -F", edit: butFirst, examples: ["awk -i inplace 1 a.txt"] },
  { names: "sed|awk|jq|yq", valued: "-e -f -v -F", read: afterScript("-e -f"), examples: ["sed -n 1,9p a.py"] },
  { names: "ed|ex|vi|vim|nvim|nano", valued: "-c", edit: all, examples: ["ed -s a.ts"] },
  {
    names: "ast-grep|sg|comby",
    when: / (?:-U|--update-all|-i|-in-place)\b/,
    edit: anyFile,
    examples: ["ast-grep -p a -r b -U"],
  },
  { names: "sd", edit: (operands) => operands.slice(2), examples: ["sd old new a.ts"] },
  { names: "tee|tee-object", when: / -a\b| -Append/, edit: all, examples: ["tee -a notes.txt"] },
  { names: "tee|tee-object|sponge", write: all, manner: "sure", examples: ["tee notes.txt"] },
  {
    names: "touch|mkdir|md|truncate|create",
    valued: "-m -s -t -d",
    write: all,
    manner: "sure",
    examples: ["mkdir -p src/a"],
  },
  {
    names: "set-content|out-file|new-item|ni|clear-content",
    valued: POWERSHELL,
    write: first,
    examples: ["Set-Content a.ts x"],
  },
  { names: "add-content", valued: POWERSHELL, edit: first, examples: ["Add-Content -Path a.ts -Value x"] },
  {
    names: "rm|remove-item|ri|del|erase|rd|rmdir",
    when: / (?:-[a-z]{0,3}r[a-z]{0,3}|--?recurs\w+|\/s)(?= |$)/i,
    valued: POWERSHELL,
    delete: named,
    manner: "sure",
    risk: RISKS.deleteTree,
    examples: ["rm -rf src", "Remove-Item -Recurse -Force C:\\work", "rd /s /q src"],
  },
  { names: "rimraf", delete: all, risk: RISKS.deleteTree, installed: true, examples: ["rimraf src"] },
  {
    names: "rm|remove-item|ri|del|erase|rd|rmdir|unlink|trash",
    valued: POWERSHELL,
    delete: named,
    manner: "sure",
    examples: ["rm -f a.ts"],
  },
  { names: "mv|move|ren|move-item|rename-item", ...moved, examples: ["mv a.ts b.ts"] },
  { names: "rename", edit: butFirst, examples: ["rename s/a/b/ a.ts"] },
  {
    names: "rsync",
    when: / --delete/,
    read: local(butLast),
    write: local(last),
    risk: RISKS.deleteTree,
    examples: ["rsync -a --delete a/ b/"],
  },
  {
    names: "cp|copy|xcopy|copy-item|install|rsync|scp",
    valued: "-m -e -i -P --exclude",
    read: local(butLast),
    write: local((operands, args) => destinations(named(operands, args), args)),
    lane: "other",
    examples: ["cp -r a b", "scp a.txt host:b"],
  },
  { names: "ln", write: last, examples: ["ln -s a b"] },
  { names: "chmod", when: / -R 0?777| 0?777 -R/, edit: butFirst, risk: RISKS.openAccess, examples: ["chmod -R 777 ."] },
  { names: "chmod|chown|chgrp", edit: last, examples: ["chmod +x run.sh"] },
  { names: "patch|insert|dos2unix", edit: anyFile, examples: ["patch -p1"] },
  {
    names: "tar",
    when: /^ -?[a-z]*x| -[a-z]*x| --extract/,
    write: option("-C --directory", anyFile),
    examples: ["tar xf a.tgz"],
  },
  { names: "tar|zip", when: /^ -?[a-z]*[cr]|\.zip /, read: butFirst, lane: "other", examples: ["tar czf a.tgz src"] },
  { names: "tar", lane: "look", examples: ["tar tf a.tgz"] },
  { names: "unzip", when: / -[lpt]\b/, lane: "look", examples: ["unzip -l a.zip"] },
  { names: "unzip|expand-archive", write: option("-d -DestinationPath", anyFile), examples: ["unzip a.zip"] },
  { names: "gzip|gunzip|xz|bzip2", edit: allOrAny, examples: ["gunzip a.gz"] },
  { names: "dd", when: / of=\/dev\/(?!null|std)/, risk: RISKS.wipe, examples: ["dd if=a.img of=/dev/sda"] },
  {
    names: "dd",
    write: (operands) => operands.flatMap((word) => /^of=(.+)/.exec(word)?.[1] ?? []),
    examples: ["dd if=a of=b"],
  },
  {
    names: "mkfs|mkfs.ext4|mkfs.xfs|mkfs.vfat|wipefs|shred|format-volume|clear-disk",
    risk: RISKS.wipe,
    examples: ["wipefs -a /dev/sdb"],
  },
  { names: "curl", when: / -[a-zA-Z]*O\b| --remote-name/, write: anyFile, examples: ["curl -LO localhost/a.js"] },
  {
    names: "curl",
    when: / (?:-s?X ?|--request[ =])(?:POST|PUT|PATCH|DELETE)/,
    read: uploads,
    lane: "other",
    effect: "record",
    examples: ["curl -X POST localhost/orders"],
  },
  {
    names: "curl|http|invoke-webrequest|iwr|invoke-restmethod|irm",
    read: uploads,
    write: option("-o -so -sSo -Lo -sLo -fsSLo --output -OutFile"),
    examples: ["curl -s localhost", "curl -o a.js localhost/a.js"],
  },
  { names: "wget", when: / -q?O ?-| --spider| --post-/, read: uploads, examples: ["wget -qO- localhost"] },
  { names: "wget", write: option("-O -qO -P", anyFile), examples: ["wget localhost/a.js"] },
  { names: "ssh|ssh-add|ssh-keygen", examples: ["ssh -i key host"] },
];
