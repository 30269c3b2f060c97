// says: memory
#include "/dev/urandom"
