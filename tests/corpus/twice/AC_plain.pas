program twice;
uses math, sysutils;
var n: longint;
begin
  readln(n);
  writeln(IntToStr(max(n, 0) * 2))
end.
