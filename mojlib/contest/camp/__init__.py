"""What spans the rounds of a camp, and the room's desk: practice, standings, similarity, balloons and printing."""
