"""Making a question set as RoadTextVQA was made: mine clips, write questions, check them blind, export."""
