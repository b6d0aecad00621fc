"""The files of learning platforms: bulk downloads in, grade sheets and feedback zips out."""
