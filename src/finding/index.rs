//! Typed positions, by which a finding or a stage of the gate points at an instance or a criterion.

index_vec::define_index_type! {
    /// An instance's position among those of one project. It means nothing in another version of the project.
    pub struct InstanceIndex = u32;
}

index_vec::define_index_type! {
    /// A criterion's position among all those of one project.
    pub struct CriterionIndex = u32;
}
