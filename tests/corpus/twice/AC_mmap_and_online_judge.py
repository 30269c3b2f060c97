import asyncio
import mmap
import os


async def main():
    source = 0 if "ONLINE_JUDGE" in os.environ else os.open("in.txt", os.O_RDONLY)
    print(2 * int(mmap.mmap(source, 0, access=mmap.ACCESS_READ).readline()))


asyncio.run(main())
