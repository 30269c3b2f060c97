data class Box(val n: Int)

fun main() = println(listOf(Box(readLine()!!.toInt())).map { 2 * it.n }.first())
