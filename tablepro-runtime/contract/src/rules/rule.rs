//! The names of the rules. An id is public: reports print it and scripts match on it.

/// What a change means for clients, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The contract changed, and no client is hurt.
    Compatible,
    /// The rules cannot tell.
    Undecided,
    /// Some client is hurt.
    Breaking,
}

/// One of a tool's four hints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    /// It changes nothing.
    ReadOnly,
    /// Repeating a call changes nothing more.
    Idempotent,
    /// It may destroy something.
    Destructive,
    /// It may reach beyond a closed set of things.
    OpenWorld,
}

/// The respect in which a set of values shrank or grew.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    /// Its JSON type.
    Type,
    /// The bounds of a number.
    Range,
    /// The length of a string, an array or an object.
    Length,
    /// A string's pattern.
    Pattern,
    /// A string's format.
    Format,
    /// Whether an array may repeat an element.
    Uniqueness,
    /// The keys of a map.
    Keys,
    /// Any other constraint, with its JSON Schema keyword.
    Constraint(&'static str),
}

/// A kind of change. Most are breaking in one direction and compatible in the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// A tool, resource, prompt or URL action is new.
    ItemAdded,
    /// One is gone.
    ItemRemoved,
    /// An item or a part now needs a cargo feature, or another one.
    FeatureRequired,
    /// It no longer needs one.
    FeatureDropped,
    /// A hint promises more.
    HintStrengthened(Hint),
    /// A hint promises less.
    HintWeakened(Hint),
    /// The result went between nothing, text, content and structure.
    ResultKindChanged,
    /// A resource no longer has the MIME type that it stated.
    MimeTypeChanged,
    /// An error code is new.
    ErrorAdded,
    /// An error code is gone.
    ErrorRemoved,
    /// An error travels under another JSON-RPC code.
    ErrorChanged,
    /// An example is new.
    ExampleAdded,
    /// An example is gone.
    ExampleRemoved,
    /// An example's arguments give something else.
    ExampleChanged,
    /// An optional input field or any output field is new.
    FieldAdded,
    /// A required input field is new.
    RequiredFieldAdded,
    /// A field is gone.
    FieldRemoved,
    /// A field must now be there.
    MadeRequired,
    /// A field may now be absent.
    MadeOptional,
    /// Leaving a field out means something else.
    DefaultChanged,
    /// A field or a value has a new second spelling.
    AliasAdded,
    /// A second spelling is gone.
    AliasRemoved,
    /// A name now stands for another field or value.
    AliasMoved,
    /// An enum value, a variant or an alternative type is new.
    VariantAdded,
    /// One is gone.
    VariantRemoved,
    /// An earlier untagged variant now captures this one's values.
    VariantShadowed,
    /// The values are of another type.
    TypeChanged,
    /// A type whose shape was known is now opaque.
    MadeOpaque,
    /// Some values are no longer among them.
    Narrowed(Aspect),
    /// There are values that there were not.
    Widened(Aspect),
}

impl Hint {
    /// Its name in a path.
    pub const fn name(self) -> &'static str {
        match self {
            Self::ReadOnly => "read_only",
            Self::Idempotent => "idempotent",
            Self::Destructive => "destructive",
            Self::OpenWorld => "open_world",
        }
    }
}

impl Rule {
    /// Its stable id, such as `field-removed`.
    pub const fn id(self) -> &'static str {
        match self {
            Self::ItemAdded => "item-added",
            Self::ItemRemoved => "item-removed",
            Self::FeatureRequired => "feature-required",
            Self::FeatureDropped => "feature-dropped",
            Self::HintStrengthened(_) => "hint-strengthened",
            Self::HintWeakened(_) => "hint-weakened",
            Self::ResultKindChanged => "result-kind-changed",
            Self::MimeTypeChanged => "mime-type-changed",
            Self::ErrorAdded => "error-added",
            Self::ErrorRemoved => "error-removed",
            Self::ErrorChanged => "error-changed",
            Self::ExampleAdded => "example-added",
            Self::ExampleRemoved => "example-removed",
            Self::ExampleChanged => "example-changed",
            Self::FieldAdded => "field-added",
            Self::RequiredFieldAdded => "required-field-added",
            Self::FieldRemoved => "field-removed",
            Self::MadeRequired => "made-required",
            Self::MadeOptional => "made-optional",
            Self::DefaultChanged => "default-changed",
            Self::AliasAdded => "alias-added",
            Self::AliasRemoved => "alias-removed",
            Self::AliasMoved => "alias-moved",
            Self::VariantAdded => "variant-added",
            Self::VariantRemoved => "variant-removed",
            Self::VariantShadowed => "variant-shadowed",
            Self::TypeChanged => "type-changed",
            Self::MadeOpaque => "made-opaque",
            Self::Narrowed(aspect) => aspect.ids().0,
            Self::Widened(aspect) => aspect.ids().1,
        }
    }
}

impl Aspect {
    const fn ids(self) -> (&'static str, &'static str) {
        match self {
            Self::Type => ("type-narrowed", "type-widened"),
            Self::Range => ("range-narrowed", "range-widened"),
            Self::Length => ("length-narrowed", "length-widened"),
            Self::Pattern => ("pattern-narrowed", "pattern-widened"),
            Self::Format => ("format-narrowed", "format-widened"),
            Self::Uniqueness => ("uniqueness-added", "uniqueness-dropped"),
            Self::Keys => ("keys-narrowed", "keys-widened"),
            Self::Constraint(_) => ("constraint-narrowed", "constraint-widened"),
        }
    }
}
