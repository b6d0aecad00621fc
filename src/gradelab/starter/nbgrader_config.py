from pathlib import Path
from urllib.parse import quote

c = get_config()
course = Path(__file__).resolve().parent

c.CourseDirectory.course_id = "COURSE_ID"
# To share the course with students, point this at a folder that they all can reach.
c.Exchange.root = str(course / "exchange")
# In nbgrader's default URL, these two characters would lead out of the course.
if "%" in str(course) or "?" in str(course):
    c.CourseDirectory.db_url = f"sqlite:///{quote(str(course))}/gradebook.db"

# These make nbgrader's own commands, and formgrader's buttons, use gradelab.
c.GenerateAssignment.exporter_class = "gradelab.course.nbgrader.plugins.ReleaseExporter"
c.Autograde.exporter_class = "gradelab.course.nbgrader.plugins.AutogradeExporter"
c.GenerateFeedback.exporter_class = "gradelab.course.nbgrader.plugins.FeedbackExporter"
c.ExportApp.plugin_class = "gradelab.course.nbgrader.plugins.GradeExport"
c.ExchangeFactory.collect = "gradelab.course.nbgrader.exchange.Collect"
