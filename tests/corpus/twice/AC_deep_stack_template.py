import resource
import sys
import threading

resource.setrlimit(resource.RLIMIT_STACK, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
sys.setrecursionlimit(10**6)
threading.stack_size(1 << 29)
threading.Thread(target=lambda: print(2 * int(input()))).start()
