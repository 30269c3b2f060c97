var n: longint;
begin
  {$IFNDEF ONLINE_JUDGE} assign(input, 'in.txt'); reset(input); {$ENDIF}
  readln(n);
  writeln(2 * n)
end.
