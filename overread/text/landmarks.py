"""A site or a finding that only says where to look: "a collection behind the sinus", "stenosis above the fusion"."""

from overread.text.segments import Segment


def set_landmarks_aside(segments: list[Segment]) -> None:
    """A finding that has a site already, named or implied, is not at its landmark too."""
    for number, segment in enumerate(segments):
        is_bare = not (segment.findings or segment.normals or segment.place.measures)
        if is_bare and "separate" in segment.roles and any(other.place.sites for other in segments[:number]):
            segment.place.sites = []  # "An adnexal mass, separate from the ovary"
        if segment.landmark < 0 or not segment.findings or segment.findings[0][0] > segment.landmark:
            continue
        own = [site for start, _, sites in segment.site_spans if start < segment.landmark for site in sites]
        if all(site.tissue for site in own) and not any(senses[0].at for _, senses in segment.findings):
            continue
        segment.place.sites = own
        segment.place.attributes = segment.place.attributes | segment.before_landmark
        for after in segments[number + 1 : number + 2]:  # "Between the artery and the spine"
            if after.links == {"and"} and not (after.findings or after.normals or after.place.measures):
                after.place.sites, after.place.attributes = [], {}
