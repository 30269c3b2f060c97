fn main() {
    println!("{}", std::hint::black_box(vec![1u8; 40 << 30]).len());
}
