from pathlib import Path

c = get_config()

c.CourseDirectory.course_id = "COURSE_ID"
# To share the course with students, point this at a folder that they all can reach.
c.Exchange.root = str(Path(__file__).resolve().parent / "exchange")

# These make nbgrader's own commands, and formgrader's buttons, use gradelab.
c.GenerateAssignment.exporter_class = "gradelab.course.nbgrader.plugins.ReleaseExporter"
c.Autograde.exporter_class = "gradelab.course.nbgrader.plugins.AutogradeExporter"
c.GenerateFeedback.exporter_class = "gradelab.course.nbgrader.plugins.FeedbackExporter"
c.ExportApp.plugin_class = "gradelab.course.nbgrader.plugins.GradeExport"
c.ExchangeFactory.collect = "gradelab.course.nbgrader.exchange.Collect"
