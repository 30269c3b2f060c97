with open("/dev/stdin") as source, open("/dev/stdout", "w") as sink:
    print(2 * int(source.read()), file=sink)
if __name__ == "__main__":
    exit()
