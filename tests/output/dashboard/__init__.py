"""The dashboard in real browsers. As a package, its files share one browser and its pages."""
