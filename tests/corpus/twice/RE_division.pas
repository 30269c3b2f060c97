var n: longint;
begin
  readln(n);
  writeln(n div (n - n * (n div n)))
end.
