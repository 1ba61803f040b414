"""The HTML report in a browser: where its lanes are, and what it shows."""

import json

from support.browser import Browser

CHOSEN = "#events [aria-selected=true]"


def _lane(label):
    return f"lanes.find((lane) => lane.label === {json.dumps(label)})"


class Report(Browser):
    def lanes(self):
        return self.value("explorer.timeline.shown.map((lane) => lane.label)")

    def chosen_lane(self):
        """Its label, if it is in the timeline's view and in the window."""
        return self.value(
            """((view, point = view.pointOf(view.lane, view.middle)) =>
                document.elementFromPoint(point.x, point.y) === view.canvas &&
                view.placeAt(point)?.lane.label)(explorer.timeline)"""
        )

    def point(self, label, ticks):
        """Where a lane shows a time. It scrolls the page to the timeline, and that to the lane."""
        self.value(
            f"""byId("timeline-section").scrollIntoView();
                byId("timeline").scrollTop = {_lane(label)}.top - AXIS_HEIGHT"""
        )
        self.settle()
        return self.value(f"explorer.timeline.pointOf({_lane(label)}, {ticks})")

    def pixel(self, point, down=0):
        """As red, green, blue and opacity."""
        return self.value(
            f"""((canvas, box = canvas.getBoundingClientRect()) => [...canvas.getContext("2d")
                .getImageData({point["x"]} - box.left, {point["y"] + down} - box.top, 1, 1).data])
                (byId("canvas"))"""
        )

    def tooltip_at(self, label, ticks):
        self.hover(self.point(label, ticks))
        return self.text("#tooltip")

    def chosen(self):
        return self.texts(f"{CHOSEN} span")

    def search(self, words, box="#search"):
        self.click(box)
        self.value("document.activeElement.select()")
        self.call("Input.insertText", text=words)
        self.settle()
        return self.text("#matches")

    def column(self, table, number):
        return self.texts(f"{table} .sortable > tbody > tr > :nth-child({number})")
